Transform: {position: [0, 5, 0]}
Matrix:
Ball:
