package parser

import (
	"strconv"
	"strings"

	pg_query "github.com/pganalyze/pg_query_go/v5"

	"github.com/pgweir/pgweir/sql/plan"
)

// sessionNode returns the node of a statement that the session runs by itself, or nil.
func sessionNode(s Statement, statement *pg_query.Node) plan.Node {
	switch n := statement.Node.(type) {
	case *pg_query.Node_VariableSetStmt:
		return setNode(n.VariableSetStmt)
	case *pg_query.Node_VariableShowStmt:
		return &plan.ShowSetting{Name: n.VariableShowStmt.Name}
	case *pg_query.Node_TransactionStmt:
		return transactionNode(n.TransactionStmt)
	case *pg_query.Node_DiscardStmt:
		return &plan.Discard{Target: strings.TrimPrefix(n.DiscardStmt.Target.String(), "DISCARD_")}
	case *pg_query.Node_DeallocateStmt:
		return &plan.Deallocate{Name: n.DeallocateStmt.Name}
	case *pg_query.Node_ClosePortalStmt:
		return &plan.ClosePortal{Name: n.ClosePortalStmt.Portalname}
	case *pg_query.Node_PrepareStmt:
		return &plan.Prepare{Name: n.PrepareStmt.Name, Statement: unbound(s, statement)}
	case *pg_query.Node_FetchStmt:
		return fetchNode(n.FetchStmt)
	case *pg_query.Node_UnlistenStmt:
		return &plan.Unlisten{}
	}
	return nil
}

func setNode(set *pg_query.VariableSetStmt) plan.Node {
	switch {
	case set.Kind == pg_query.VariableSetKind_VAR_RESET_ALL:
		return &plan.ResetSettings{}
	case set.Kind == pg_query.VariableSetKind_VAR_SET_MULTI && set.Name == "TRANSACTION SNAPSHOT":
		return nil
	case set.Kind == pg_query.VariableSetKind_VAR_SET_MULTI:
		return &plan.SetTransaction{Modes: transactionModes(set.Args), Default: set.Name != "TRANSACTION", Local: set.IsLocal}
	}
	node := &plan.SetSetting{
		Name:        set.Name,
		Local:       set.IsLocal,
		Reset:       set.Kind == pg_query.VariableSetKind_VAR_RESET,
		FromCurrent: set.Kind == pg_query.VariableSetKind_VAR_SET_CURRENT,
	}
	for _, arg := range set.Args {
		node.Values = append(node.Values, constantText(arg))
	}
	return node
}

func transactionNode(t *pg_query.TransactionStmt) plan.Node {
	switch t.Kind {
	case pg_query.TransactionStmtKind_TRANS_STMT_BEGIN:
		return &plan.Begin{Modes: transactionModes(t.Options)}
	case pg_query.TransactionStmtKind_TRANS_STMT_START:
		return &plan.Begin{Modes: transactionModes(t.Options), Start: true}
	case pg_query.TransactionStmtKind_TRANS_STMT_COMMIT:
		return &plan.EndTransaction{Commit: true, Chain: t.Chain}
	case pg_query.TransactionStmtKind_TRANS_STMT_ROLLBACK:
		return &plan.EndTransaction{Chain: t.Chain}
	case pg_query.TransactionStmtKind_TRANS_STMT_SAVEPOINT:
		return &plan.Savepoint{Action: plan.DefineSavepoint, Name: t.SavepointName}
	case pg_query.TransactionStmtKind_TRANS_STMT_RELEASE:
		return &plan.Savepoint{Action: plan.ReleaseSavepoint, Name: t.SavepointName}
	case pg_query.TransactionStmtKind_TRANS_STMT_ROLLBACK_TO:
		return &plan.Savepoint{Action: plan.RollbackToSavepoint, Name: t.SavepointName}
	}
	return nil
}

func transactionModes(options []*pg_query.Node) []plan.TransactionMode {
	var modes []plan.TransactionMode
	for _, item := range options {
		option := item.GetDefElem()
		modes = append(modes, plan.TransactionMode{Setting: option.Defname, Value: constantText(option.Arg)})
	}
	return modes
}

// constantText spells the value of a setting or an option.
func constantText(node *pg_query.Node) string {
	switch n := node.GetNode().(type) {
	case *pg_query.Node_String_:
		return n.String_.Sval
	case *pg_query.Node_Integer:
		return strconv.Itoa(int(n.Integer.Ival))
	case *pg_query.Node_Float:
		return n.Float.Fval
	case *pg_query.Node_TypeCast: // only in SET TIME ZONE
		return intervalText(n.TypeCast)
	case *pg_query.Node_AConst:
		if integer := n.AConst.GetIval(); integer != nil {
			return strconv.Itoa(int(integer.Ival))
		}
		return n.AConst.GetFval().GetFval() + n.AConst.GetSval().GetSval()
	}
	return ""
}

// intervalText spells INTERVAL '…' [HOUR [TO MINUTE]], naming the unit that the qualifier gives a bare number.
func intervalText(cast *pg_query.TypeCast) string {
	const hour, minute = 1 << 10, 1 << 11
	text := constantText(cast.Arg)
	if _, err := strconv.Atoi(text); err == nil && len(cast.TypeName.Typmods) > 0 {
		fields := cast.TypeName.Typmods[0].GetAConst().GetIval().GetIval()
		text += map[int32]string{hour: " hours", minute: " minutes", hour | minute: " minutes"}[fields]
	}
	return "INTERVAL " + QuoteString(text)
}
