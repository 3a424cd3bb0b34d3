Transform: {position: [100, 0, 0]}
Matrix:
