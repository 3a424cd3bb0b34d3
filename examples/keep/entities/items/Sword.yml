Inherits: items/Coin
Item: {kind: SWORD, count: 1, weight: 4, damage: 10, bone: hips/chest/arm_r/hand_r}
Look: {size: [0.06, 0.12, 1], offset: {z: 0.4}, colour: "#e8f0ff"}
