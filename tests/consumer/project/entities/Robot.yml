Inherits: Chassis
Motor: {gear: 2}
