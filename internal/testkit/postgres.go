package testkit

import (
	"cmp"
	"database/sql"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib" // Open connects through this driver.
)

// Postgres is a PostgreSQL of the test's own, on loopback.
type Postgres struct {
	URL      string
	t        testing.TB
	bin, dir string
	port     int
}

// NewPostgres starts one that stops with the test. Without the programs the test is skipped, or fails when CI is true.
func NewPostgres(t testing.TB) *Postgres {
	t.Helper()
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // Debian keeps them off the PATH.
	if onPath, err := exec.LookPath("initdb"); err == nil {
		found = append(found, onPath)
	}
	if len(found) == 0 {
		Missing(t, "PostgreSQL")
	}
	// Under root it runs as another user, to whom t.TempDir and TMPDIR may be closed.
	var parent string
	if os.Geteuid() == 0 {
		parent = "/tmp"
	}
	p := &Postgres{t: t, bin: filepath.Dir(found[0]), dir: Must(os.MkdirTemp(parent, "postgres"))(t), port: FreePort(t)} //nolint:usetesting // See above.
	p.URL = fmt.Sprintf("postgres://tester:invented-password@127.0.0.1:%d/postgres?sslmode=disable", p.port)
	t.Cleanup(func() {
		_ = p.command("pg_ctl", "stop", "-m", "immediate").Run() // It may be down already.
		_ = os.RemoveAll(p.dir)
	})
	if err := os.Chmod(p.dir, 0o777); err != nil {
		t.Fatal(err)
	}
	p.run("initdb", "--username=tester", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
	p.Start()
	return p
}

func (p *Postgres) command(program string, args ...string) *exec.Cmd {
	args = append([]string{filepath.Join(p.bin, program), "-D", filepath.Join(p.dir, "data")}, args...)
	if os.Geteuid() == 0 { // It refuses to run as root.
		runuser, _ := exec.LookPath("runuser")
		args = append([]string{cmp.Or(runuser, "/usr/sbin/runuser"), "-u", "nobody", "--"}, args...)
	}
	command := exec.Command(args[0], args[1:]...)
	command.Dir = p.dir
	return command
}

func (p *Postgres) run(program string, args ...string) {
	p.t.Helper()
	if output, err := p.command(program, args...).CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(p.dir, "log"))
		p.t.Fatalf("%s: %v\n%s%s", program, err, output, log)
	}
}

// Start returns once it takes connections.
func (p *Postgres) Start() {
	p.run("pg_ctl", "start", "-w", "-l", filepath.Join(p.dir, "log"), "-o", fmt.Sprintf("-p %d -h 127.0.0.1 -k %s", p.port, p.dir))
}

// Open returns a connection of the test's own, which closes with the test.
func (p *Postgres) Open() *sql.DB {
	db := Must(sql.Open("pgx", p.URL))(p.t)
	p.t.Cleanup(func() { _ = db.Close() })
	return db
}

// Crash stops it without a checkpoint, so that it must recover.
func (p *Postgres) Crash() { p.run("pg_ctl", "stop", "-w", "-m", "immediate") }

// FreePort returns a loopback port that nothing listens on.
func FreePort(t testing.TB) int {
	t.Helper()
	listener := Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}
