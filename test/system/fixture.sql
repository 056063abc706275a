CREATE SCHEMA sales;
COMMENT ON SCHEMA sales IS 'What was sold';
CREATE TABLE customers (
  id serial PRIMARY KEY,
  email varchar(120) NOT NULL UNIQUE,
  name text DEFAULT 'unknown',
  tier char(1) DEFAULT 'b' CHECK (tier IN ('a', 'b')),
  gone int,
  credit numeric(10,2) DEFAULT 0 NOT NULL CHECK (credit >= 0),
  tags text[] DEFAULT '{}',
  joined timestamptz(3) DEFAULT now(),
  active boolean DEFAULT true
);
ALTER TABLE customers DROP COLUMN gone;
COMMENT ON TABLE customers IS 'People who buy';
COMMENT ON COLUMN customers.email IS 'Where to write';
CREATE INDEX customers_lower ON customers (lower(email));
CREATE INDEX customers_active ON customers (joined DESC, name NULLS FIRST) INCLUDE (tier) WHERE active AND credit > 10;
COMMENT ON INDEX customers_lower IS 'For logins';
CREATE TABLE sales.orders (
  id bigint GENERATED ALWAYS AS IDENTITY (START 100 INCREMENT 5) PRIMARY KEY,
  customer int NOT NULL REFERENCES customers ON DELETE CASCADE,
  placed date DEFAULT CURRENT_DATE,
  total double precision,
  doubled double precision GENERATED ALWAYS AS (total * 2) STORED,
  doc jsonb,
  token uuid DEFAULT gen_random_uuid(),
  wait interval day to second(2),
  CONSTRAINT once_a_day UNIQUE NULLS NOT DISTINCT (customer, placed)
);
COMMENT ON CONSTRAINT once_a_day ON sales.orders IS 'No more';
CREATE TABLE sales."Order Lines" (
  "Day" date, who int, "select" smallint DEFAULT -1, picture bytea, weight real, at time(0),
  PRIMARY KEY (who, "Day", "select"),
  FOREIGN KEY ("Day", who) REFERENCES sales.orders (placed, customer) MATCH FULL ON UPDATE RESTRICT
);
CREATE UNIQUE INDEX by_sum ON sales."Order Lines" ((who + "select"));
CREATE TABLE one_table (a int, b text);
CREATE SEQUENCE tickets AS integer START 7 INCREMENT 3 MAXVALUE 1000 CYCLE;
CREATE VIEW spenders AS
  SELECT c.name, sum(o.total) AS spent FROM customers c JOIN sales.orders o ON o.customer = c.id WHERE c.active GROUP BY c.name;
COMMENT ON VIEW spenders IS 'Who spends';
CREATE VIEW sales.big AS SELECT * FROM spenders WHERE spent > 100 ORDER BY spent DESC LIMIT 10;
CREATE MATERIALIZED VIEW sales.daily AS SELECT placed, count(*) AS n FROM sales.orders GROUP BY placed;
CREATE INDEX daily_placed ON sales.daily (placed);
