Inherits: Vehicle
Mover: {speed: 9}
