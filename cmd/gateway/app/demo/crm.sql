CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL, country TEXT NOT NULL);

INSERT INTO customers VALUES
    (1, 'Harbour Bakery', 'NO'),
    (2, 'Hilltop School', 'KE'),
    (3, 'Riverside Cafe', 'BR'),
    (4, 'Station Kiosk', 'JP');
