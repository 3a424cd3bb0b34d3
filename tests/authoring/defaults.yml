Axle: {length: 3}
Scalars: {i32: 9}
