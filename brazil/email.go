package brazil

import (
	"regexp"
	"strings"
)

// publicMail are the first labels of the domains at which anybody can have an address.
const publicMail = " gmail googlemail hotmail outlook live msn yahoo ymail rocketmail icloud me aol proton protonmail zoho gmx mail " +
	"uol bol terra ig globo globomail r7 oi zipmail pop itelefonica superig brturbo click21 ibest veloxmail gmai gamil hotmai "

var emailShape = regexp.MustCompile(`^[^@\s]+@[a-z0-9-]+(?:\.[a-z0-9-]+)+$`)

// OwnDomain returns the domain of an e-mail address, or "" when the address is malformed or
// at a public mail provider.
func OwnDomain(email string) string {
	email = strings.ToLower(email)
	_, domain, _ := strings.Cut(email, "@")
	label, _, _ := strings.Cut(domain, ".")
	// Most addresses are public, so that is asked before the slower pattern.
	if strings.Contains(publicMail, " "+label+" ") || !emailShape.MatchString(email) {
		return ""
	}
	return domain
}
