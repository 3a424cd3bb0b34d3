Inherits: warren/Temporary
Lifetime: {remaining: 0.2}
Look: {size: [4, 0.4, 4], colour: {r: 3, g: 2, b: 0.5}}
