CREATE DATABASE DB;
USE DB;
CREATE TABLE vip_info (Client_ID int, Name string) STORED AS PARQUET;
INSERT INTO vip_info VALUES (1, 'Ada'), (3, 'Grace');
CREATE TABLE sales (id bigint, price decimal(9,2), at timestamp, tags array<string>, who struct<Name:string,age:int>, code char(3))
  PARTITIONED BY (region string, day date) STORED AS PARQUET;
INSERT INTO sales VALUES
  (1, 1.5, timestamp'2024-01-01 10:00:00.123456', array('a', NULL), named_struct('Name', 'Ada', 'age', 36), 'x', 'a b/c=d%', date'2024-01-01'),
  (2, NULL, NULL, NULL, NULL, NULL, NULL, date'2024-01-02'), (3, -2, NULL, array(), NULL, 'xyz', 'north', NULL);
ALTER TABLE sales ADD COLUMNS (added int);
CREATE TABLE notes (id int, body string, ok boolean, f double, d decimal(5,1), at timestamp, bin binary, list array<int>,
  m map<string,array<int>>, s struct<a:int,b:string>) PARTITIONED BY (n int)
  ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' ESCAPED BY '\\' STORED AS TEXTFILE;
INSERT INTO notes VALUES
  (1, 'a,b\\c', true, 1e-7, 1.5, timestamp'2024-01-01 10:00:00.5', X'00ff', array(1, NULL), map('k', array(1, 2)), named_struct('a', 1, 'b', 'x'), 1),
  (2, '', NULL, double('NaN'), NULL, NULL, NULL, array(), NULL, NULL, 2);
CREATE TABLE native (id int, p string) USING parquet PARTITIONED BY (p);
INSERT INTO native VALUES (1, 'x'), (2, 'y');
CREATE TABLE in_orc (id int) STORED AS ORC;
CREATE TABLE in_json (id int) USING json;
CREATE VIEW seen AS SELECT 1 AS one;
