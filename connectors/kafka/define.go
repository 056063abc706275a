package kafka

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/pgweir/pgweir/catalog"
	"github.com/pgweir/pgweir/connectors/internal/declared"
	"github.com/pgweir/pgweir/connectors/internal/held"
	"github.com/pgweir/pgweir/connectors/kafka/internal/cluster"
	"github.com/pgweir/pgweir/sql/ddl"
	"github.com/pgweir/pgweir/sql/plan"
	"github.com/pgweir/pgweir/sql/sqlerr"
)

// The options of CREATE TABLE, beside strictOption.
const (
	topicOption      = "topic"
	formatOption     = "format"
	subjectOption    = "subject"
	partitionsOption = "partitions"
	replicasOption   = "replication_factor"
)

// The formats of values.
const (
	jsonFormat = "json"
	avroFormat = "avro"
	rawFormat  = "raw"
)

// settings is what a table's options come to. An empty format is to be inferred.
type settings struct {
	topic, format, subject string
	strict                 bool
}

func (p *plugin) settingsOf(table string, options map[string]string) (s settings, _ error) {
	s.topic, s.format = cmp.Or(options[topicOption], table), strings.ToLower(options[formatOption])
	s.subject = cmp.Or(options[subjectOption], s.topic+"-value")
	var ok bool
	switch s.strict, ok = catalog.ParseSwitch(cmp.Or(options[strictOption], strconv.FormatBool(p.strict))); {
	case !ok:
		return s, declared.InvalidOption(strictOption, "it must be true or false")
	case !cluster.IsTopicName(s.topic):
		return s, declared.InvalidOption(topicOption, "a topic's name has up to 249 ASCII letters, digits, dots, hyphens and underscores")
	case !slices.Contains([]string{"", jsonFormat, avroFormat, rawFormat}, s.format):
		return s, declared.InvalidOption(formatOption, "it must be json, avro or raw")
	case s.format == avroFormat && p.registry == nil:
		return s, declared.InvalidOption(formatOption, "avro needs the catalog's option SCHEMA_REGISTRY_URL")
	}
	return s, nil
}

func (v *view) Define(ctx context.Context, work catalog.Work, statement ddl.Statement) (int64, error) {
	if s, ok := statement.(*ddl.CreateTable); ok {
		return 0, v.createTable(ctx, work, s)
	} else if s, ok := statement.(*ddl.Drop); ok && s.Kind == ddl.Table {
		return 0, v.declared.Drop(work, s, func(name plan.TableName) error {
			if partitions, err := v.cluster.Partitions(ctx, name.Table); partitions == 0 || name.Namespace != namespace {
				return err
			}
			return sqlerr.Unsupported("dropping the topic %q", name.Table).WithDetail("DROP TABLE removes only what CREATE TABLE has declared, and never a topic.")
		})
	}
	return 0, sqlerr.Unsupported("%s in a catalog of type %s", statement.Tag(), typeName)
}

func (v *view) createTable(ctx context.Context, work catalog.Work, s *ddl.CreateTable) error {
	declaration, err := declared.Of(s, typeName, []string{topicOption, formatOption, subjectOption, strictOption, partitionsOption, replicasOption})
	if err != nil {
		return err
	}
	chosen, err := v.settingsOf(s.Name.Table, declaration.Options)
	if err != nil {
		return err
	}
	topic := cluster.NewTopic{Name: chosen.topic, Partitions: 1, Replicas: -1}
	for key, target := range map[string]*int{partitionsOption: &topic.Partitions, replicasOption: &topic.Replicas} {
		if text, given := s.Options[key]; given {
			if *target, err = strconv.Atoi(text); err != nil || *target < 1 || *target > 10_000 {
				return declared.InvalidOption(key, "it must be a number from 1 to 10000")
			}
		}
	}
	own, err := newLayout(declaration.Columns, nil)
	if err != nil {
		return err
	} else if chosen.format == rawFormat && len(own.fields) > 0 {
		return sqlerr.New(sqlerr.InvalidTableDefinition, "a table of format raw has no field for the column %q", own.fields[0].Name).
			WithHint("Declare only the record's own columns, as in (_key text, _value text).")
	}
	partitions, err := v.cluster.Partitions(ctx, topic.Name)
	if err != nil {
		return err
	}
	exists := partitions > 0 || v.Now().newTopic(topic.Name) != nil
	// Whoever gives no options expects an empty table, not the records of an earlier one.
	if exists && len(s.Options) == 0 {
		return declared.Exists(s.Name).WithHint("To declare columns for the topic's records, add WITH (topic = '%s').", topic.Name)
	}
	if chosen.format == "" && len(own.fields) > 0 {
		if declaration.Options[formatOption], err = v.formatFor(ctx, chosen, partitions > 0); err != nil {
			return err
		}
	}
	if err := v.declared.Add(s.Name, declaration); err != nil || exists {
		return err
	}
	v.Update(func(p *pending) { p.topics = held.With(p.topics, topic) })
	if _, named := s.Options[topicOption]; named {
		work.Notice(sqlerr.New(sqlerr.SuccessfulCompletion, "topic %q does not exist, and will be created", topic.Name))
	}
	return nil
}

// formatFor settles the format of a table with declared fields, so that reading it never needs a sample.
func (v *view) formatFor(ctx context.Context, s settings, exists bool) (string, error) {
	if exists && v.registry != nil {
		if inferred, err := v.infer(ctx, s); err != nil || inferred.format == avroFormat {
			return avroFormat, err
		}
	}
	return jsonFormat, nil
}
