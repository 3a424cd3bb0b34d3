Health: {points: 2}
