Inherits: Chassis
Mover: {speed: 2}
Health: {most: 100, points: 100}
