package protocol

import (
	"errors"

	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/xdg-go/scram"
)

const scramMechanism = "SCRAM-SHA-256"

// ErrWrongPassword says that the client's proof did not match the credentials.
var ErrWrongPassword = errors.New("wrong password")

// Authenticate has the client prove, by SCRAM-SHA-256, that it knows the password behind the credentials.
func (c *Conn) Authenticate(credentials scram.StoredCredentials) error {
	// The user is the one of the start-up message; clients leave SCRAM's own name empty.
	server, err := scram.SHA256.NewServer(func(string) (scram.StoredCredentials, error) { return credentials, nil })
	if err != nil {
		return err
	}
	conversation := server.NewConversation()

	var first pgproto3.SASLInitialResponse
	if err := c.challenge(&pgproto3.AuthenticationSASL{AuthMechanisms: []string{scramMechanism}}, &first); err != nil {
		return err
	}
	if first.AuthMechanism != scramMechanism {
		return violation("client selected an invalid SASL authentication mechanism")
	}
	reply, err := conversation.Step(string(first.Data))
	if err != nil {
		return violation("malformed SCRAM message")
	}

	var final pgproto3.SASLResponse
	if err := c.challenge(&pgproto3.AuthenticationSASLContinue{Data: []byte(reply)}, &final); err != nil {
		return err
	}
	if reply, err = conversation.Step(string(final.Data)); err != nil || !conversation.Valid() {
		return ErrWrongPassword
	}
	c.Send(&pgproto3.AuthenticationSASLFinal{Data: []byte(reply)})
	return nil
}

func (c *Conn) challenge(request pgproto3.BackendMessage, response pgproto3.FrontendMessage) error {
	c.Send(request)
	if err := c.Flush(); err != nil {
		return err
	}
	kind, err := c.in.ReadByte()
	if err != nil {
		return err
	}
	if kind != 'p' {
		return violation("expected SASL response, got message type %d", kind)
	}
	body, err := c.readBody(maxLoginMessage)
	if err == nil && decode(response, body) != nil {
		return violation("malformed SCRAM message")
	}
	return err
}
