// Package awsauth says as whom a catalog reaches S3 and Glue.
package awsauth

import (
	"cmp"
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/pgweir/pgweir/catalog"
)

// Credentials returns the AWS identity and region of a catalog's options. Only CREDENTIALS makes it use the machine's.
func Credentials(options catalog.Options) (_ aws.CredentialsProvider, region string, _ error) {
	const defaultRegion = "us-east-1"
	region = cmp.Or(options["region"], defaultRegion)
	if key := options["access_key_id"]; key != "" {
		return credentials.NewStaticCredentialsProvider(key, options["secret_access_key"], options["session_token"]), region, nil
	} else if options["credentials"] == "" {
		return aws.AnonymousCredentials{}, region, nil
	}
	machine, err := config.LoadDefaultConfig(context.Background())
	return machine.Credentials, cmp.Or(options["region"], machine.Region, defaultRegion), err
}
