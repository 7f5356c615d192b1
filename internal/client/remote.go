package client

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const pinPrefix = "sha256//"

// Pin names a certificate's public key, in the form that curl's --pinnedpubkey takes.
func Pin(certificate *x509.Certificate) string {
	sum := sha256.Sum256(certificate.RawSubjectPublicKeyInfo)
	return pinPrefix + base64.StdEncoding.EncodeToString(sum[:])
}

// Remote returns a client of the server at an address such as https://host:port#sha256//PIN.
// With a pin it accepts only that key; with none, only a certificate that this machine trusts.
func Remote(address, token string) (*Client, error) {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, fmt.Errorf("%q is not a server's address; use the one that `kango status` prints there", address)
	}
	transport := &http.Transport{ForceAttemptHTTP2: true, TLSHandshakeTimeout: 10 * time.Second}
	if pin := parsed.Fragment; pin != "" {
		if parsed.Scheme != "https" {
			return nil, errors.New("a pin needs an https address")
		}
		transport.TLSClientConfig = &tls.Config{
			InsecureSkipVerify: true, // The pin replaces the chain of trust.
			VerifyConnection: func(state tls.ConnectionState) error {
				if Pin(state.PeerCertificates[0]) != pin {
					return errors.New("the server's key is not the pinned one; compare the address with `kango status` there")
				}
				return nil
			},
		}
	}
	return New(&http.Client{Transport: transport}, parsed.Scheme+"://"+parsed.Host, token), nil
}
