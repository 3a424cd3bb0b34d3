Identifier: {name: chassis}
