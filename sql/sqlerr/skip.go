package sqlerr

// Skip makes a notice of an error, for IF EXISTS or IF NOT EXISTS.
func Skip(client interface{ Notice(*Error) }, allowed bool, err *Error) error {
	if !allowed {
		return err
	}
	code := SuccessfulCompletion
	if err.Code == DuplicateSchema || err.Code == DuplicateTable {
		code = err.Code
	}
	client.Notice(New(code, "%s, skipping", err.Message))
	return nil
}
