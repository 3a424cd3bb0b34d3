Health: {points: 3}
