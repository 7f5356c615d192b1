package network

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/google/renameio/v2"

	"github.com/kango/kango/internal/client"
	pb "github.com/kango/kango/proto/kango/v1"
	"github.com/kango/kango/server/settings"
)

const (
	// certificateLife is the longest that Apple's systems accept.
	certificateLife = 825 * 24 * time.Hour
	renewBefore     = 90 * 24 * time.Hour
)

// secure fills in how other machines reach the port.
func (p *Port) secure(e *exposure, config settings.MCPServer) error {
	hosts := hostsOf(e)
	address := net.JoinHostPort(hosts[0], strconv.Itoa(int(p.local.Port())))
	if config.PlainHTTP {
		e.access = &pb.RemoteAccess{Url: "http://" + address}
		return nil
	}
	certFile, keyFile := config.CertFile, config.KeyFile
	if certFile == "" && keyFile == "" {
		certFile, keyFile = p.home.Join("tls", "cert.pem"), p.home.Join("tls", "key.pem")
		if err := provideCertificate(certFile, keyFile, hosts); err != nil {
			return fmt.Errorf("make a certificate: %w", err)
		}
	}
	certificate, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return fmt.Errorf("load mcpServer.certFile and keyFile: %w", err)
	}
	e.tls = &tls.Config{Certificates: []tls.Certificate{certificate}, NextProtos: []string{"h2", "http/1.1"}, MinVersion: tls.VersionTLS12}
	e.access = &pb.RemoteAccess{Url: "https://" + address, Pin: client.Pin(certificate.Leaf), CertificateFile: certFile}
	return nil
}

// hostsOf lists the names that other machines may use, the best first.
func hostsOf(e *exposure) (hosts []string) {
	if e.callbackHost != "" {
		hosts = append(hosts, e.callbackHost)
	}
	if !e.bind.IsUnspecified() {
		return append(hosts, e.bind.String())
	}
	addresses, _ := net.InterfaceAddrs()
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.IsGlobalUnicast() {
			hosts = append(hosts, network.IP.String())
		}
	}
	return append(hosts, "127.0.0.1")
}

// provideCertificate makes a certificate for some hosts unless the last one will do.
// The key stays the same, so a pin outlasts any number of certificates.
func provideCertificate(certFile, keyFile string, hosts []string) error {
	if old, err := tls.LoadX509KeyPair(certFile, keyFile); err == nil && time.Until(old.Leaf.NotAfter) > renewBefore &&
		!slices.ContainsFunc(hosts, func(host string) bool { return old.Leaf.VerifyHostname(host) != nil }) {
		return nil
	}
	key, err := provideKey(keyFile)
	if err != nil {
		return err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Kango"}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(certificateLife - time.Hour),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}, BasicConstraintsValid: true,
	}
	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return err
	}
	return renameio.WriteFile(certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), 0o644)
}

func provideKey(path string) (*ecdsa.PrivateKey, error) {
	text, _ := os.ReadFile(path)
	if block, _ := pem.Decode(text); block != nil {
		return x509.ParseECPrivateKey(block.Bytes)
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	encoded, err := x509.MarshalECPrivateKey(key)
	if err := cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return nil, err
	}
	return key, renameio.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: encoded}), 0o600)
}
