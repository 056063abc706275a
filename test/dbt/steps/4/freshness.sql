select max(updated_at), now() > max(updated_at) from {{source "shop" "orders"}}
select column_name, data_type, character_maximum_length from {{sourceColumns "crm"}} and table_name = 'customers' order by ordinal_position
