CREATE TABLE products (id INTEGER PRIMARY KEY, name TEXT NOT NULL, price DECIMAL(8,2) NOT NULL);

INSERT INTO products VALUES
    (1, 'flour', 1.10),
    (2, 'coffee', 12.45),
    (3, 'tea', 4.20);

CREATE TABLE orders (
    id INTEGER PRIMARY KEY,
    customer_id INTEGER NOT NULL,
    product_id INTEGER NOT NULL REFERENCES products,
    quantity INTEGER NOT NULL
);

INSERT INTO orders VALUES
    (1, 1, 1, 200),
    (2, 1, 2, 4),
    (3, 2, 3, 15),
    (4, 3, 2, 30),
    (5, 3, 3, 10),
    (6, 3, 1, 25),
    (7, 4, 2, 6);
