Inherits: items/Coin
Item: {kind: BOMB, count: 1, weight: 1.5}
Look: {size: [0.28, 0.28, 0.28], offset: {y: -0.15}, colour: "#222"}
