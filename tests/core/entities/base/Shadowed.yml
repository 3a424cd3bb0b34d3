Health: {points: 1}
