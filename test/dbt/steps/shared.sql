{{/* Puts NAME_next in the place of NAME, which becomes NAME_last. */}}
{{define "swap"}}
alter table if exists {{model .}} rename to "{{.}}_last"
alter table {{model (print . "_next")}} rename to "{{.}}"
{{end}}

{{define "columns"}}
select column_name, data_type, character_maximum_length, numeric_precision, numeric_scale from INFORMATION_SCHEMA.columns where table_name = '{{.}}' order by ordinal_position
{{end}}

{{define "grants"}}
select privilege_type, grantee from information_schema.role_table_grants where table_name = '{{.}}' and table_schema = 'analytics' and grantee <> current_role and grantor = current_role order by 1, 2
{{end}}
