Identifier: {name: crate}
