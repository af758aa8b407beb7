package bedrock

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
)

// The two services, as the SDKs and AWS_ENDPOINT_URL_… name them.
const (
	runtimeService = "Bedrock Runtime"
	controlService = "Bedrock"
)

// source is the environment, or the profile.
type source interface {
	GetIgnoreConfiguredEndpoints(context.Context) (bool, bool, error)
	GetServiceBaseEndpoint(context.Context, string) (string, bool, error)
	GetUseFIPSEndpoint(context.Context) (aws.FIPSEndpointState, bool, error)
}

// address returns the URL of a service, or nothing if that takes a region and there is none.
func (a *account) address(ctx context.Context, service string) string {
	if given := a.settings.BaseURL; given != "" {
		if parsed, err := url.Parse(given); err == nil && service == controlService && strings.HasSuffix(parsed.Host, ".amazonaws.com") {
			return strings.Replace(given, "://bedrock-runtime", "://bedrock", 1)
		}
		return given
	}
	var configured string
	var fips aws.FIPSEndpointState
	ignored := false
	for _, candidate := range a.aws.ConfigSources {
		if s, is := candidate.(source); is {
			ignore, _, _ := s.GetIgnoreConfiguredEndpoints(ctx)
			own, _, _ := s.GetServiceBaseEndpoint(ctx, service)
			state, _, _ := s.GetUseFIPSEndpoint(ctx)
			ignored, configured, fips = ignored || ignore, cmp.Or(configured, own), cmp.Or(fips, state)
		}
	}
	if configured = cmp.Or(configured, aws.ToString(a.aws.BaseEndpoint)); configured != "" && !ignored {
		return configured
	}
	if a.aws.Region == "" {
		return ""
	}
	host := strings.ToLower(strings.ReplaceAll(service, " ", "-"))
	if fips == aws.FIPSEndpointStateEnabled {
		host += "-fips"
	}
	partition, _, _ := strings.Cut(a.aws.Region, "-")
	domain := cmp.Or(map[string]string{"cn": "amazonaws.com.cn", "eusc": "amazonaws.eu"}[partition], "amazonaws.com")
	return "https://" + host + "." + a.aws.Region + "." + domain
}
