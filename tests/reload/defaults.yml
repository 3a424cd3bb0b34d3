Engine: {power: 5}
