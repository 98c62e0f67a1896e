package main

import (
	"bufio"
	"crypto/rand"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	. "github.com/mcp-dadosbr/mcp-dadosbr/internal/testkit"
)

// An invented key, funded only on the tests' own node, and an account that owns no bucket.
const (
	testKey  = "5c1e7a90b3d24f6881aa0f37c6e95b42d08f13ae67c9b25074e1d3f8a6b0c917"
	stranger = "0x70997970c51812dc3a010c7d01b50e0d17dc79c8"
)

type node struct {
	t   *testing.T
	url string
}

func startNode(t *testing.T) node {
	t.Helper()
	anvil := exec.Command(NodeTool(t, "@foundry-rs/anvil-"+runtime.GOOS+"-"+runtime.GOARCH+"/bin/anvil"), "--host", "127.0.0.1", "--port", "0")
	anvil.Env = []string{"HOME=" + t.TempDir()}
	output := Must(anvil.StdoutPipe())(t)
	if err := anvil.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = anvil.Process.Kill(), anvil.Wait() })
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if address, ok := strings.CutPrefix(lines.Text(), "Listening on "); ok {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			n := node{t, "http://" + address}
			n.call("anvil_setBalance", n.world().connect().Data("recallstatus", nil).At("recallStatus.account"), "0xffffffffffffffffff")
			return n
		}
	}
	t.Fatal("anvil did not start")
	return node{}
}

func (n node) call(method string, params ...any) Value {
	n.t.Helper()
	response, err := http.Post(n.url, "application/json", strings.NewReader(JSON(Args{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})))
	if err != nil {
		n.t.Fatal(err)
	}
	defer response.Body.Close()
	return Parse(n.t, string(Must(io.ReadAll(response.Body))(n.t)))
}

// world is a fresh data folder with only the key and the node's URL.
func (n node) world(env ...string) *world {
	return newWorld(n.t, "RECALL_RPC_URL="+n.url, "RECALL_PRIVATE_KEY=0x"+testKey, "DADOSBR_TOOLSETS=all").with(env...)
}

func TestAFreshFolderRecoversSessionsFromTheChain(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	w := n.world("RECALL_EXPLORER_URL=https://explorer.example/")
	// Two processes finish sessions at once, before there is a bucket.
	servers := []*Client{w.connect(), w.connect()}
	var calls []int
	for i := range 4 {
		servers[i%2].Begin("sequentialthinking", thought(1, "Confidencial: ação "+rand.Text()))
		calls = append(calls, servers[i%2].Begin("better_thinking", thought(2, "fim", Args{"confidence_score": 0.25}, final)))
	}
	var filing Value
	for i, id := range calls {
		filing = servers[i%2].Finish(id).At("data.recallInfo").Want(t, "success", true, "backend", "evm")
		filing.Want(t, "viewUrl", "https://explorer.example/tx/"+filing.At("txHash").String())
		n.call("eth_getTransactionReceipt", filing.At("txHash")).Want(t, "result.status", "0x1")
	}
	servers[1].Data("sequentialthinking", thought(3, "one more thing", final)).Want(t, "recallInfo.key", filing.At("key"), "recallInfo.success", true)

	tx := n.call("eth_getTransactionByHash", filing.At("txHash")).At("result")
	WantNoText(t, tx.At("input").String(), "436f6e666964656e6369616c", "73657175656e7469616c") // "Confidencial", "sequential"
	WantText(t, n.call("eth_call", Args{"from": stranger, "to": tx.At("to"), "data": tx.At("input")}, "latest").At("error.message").String(), "revert")
	n.call("eth_getTransactionCount", tx.At("from"), "latest").Want(t, "result", "0x6") // One bucket and five records.

	fresh := n.world("RECALL_PRIVATE_KEY=" + strings.ToUpper(testKey))
	fresh.connect().Data("getsession", Args{"key": filing.At("key")}).Want(t, "content.thoughtCount", 3, "portalLink", "")
	fresh.connect().Data("listsessions", Args{"includePortalLinks": true}).Want(t, "count", 4, "bucketAddress", tx.At("to"), "sessions.0.portalLink", "")
	WantEqual(t, fresh.text(0, "sessions", "export", "--all"), w.text(0, "sessions", "export", "--all"))
	resumed := n.world().connect()
	id := w.json(0, "sessions", "show", filing.At("key").String()).At("data.sessionId")
	resumed.Data("sequentialthinking", thought(4, "on another machine", Args{"sessionId": id})).Want(t, "thoughtHistoryLength", 4)
	resumed.Data("getsession", Args{"key": id}).Want(t, "txHash", "") // No transaction holds all four.
	fresh.json(0, "sessions", "delete", filing.At("key").String())
	fresh.json(0, "sessions", "list").Want(t, "data.count", 3)

	otherAlias := n.world("RECALL_BUCKET_ALIAS=other").connect()
	otherAlias.Data("listsessions", nil).Want(t, "count", 0, "bucketAddress", "", "warnings", "")
	otherAlias.Data("sequentialthinking", thought(1, "elsewhere", final)).Want(t, "recallInfo.backend", "evm", "recallInfo.viewUrl", "")
	n.world("RECALL_BUCKET_ALIAS=other").json(0, "sessions", "sync").Want(t, "data.fetched", 1)
}

func TestWithTheNodeDownTheSessionIsSavedAndWrittenLater(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	w := n.world()
	w = w.with("RECALL_RPC_URL=" + w.URL + "/node/key-in-the-path")
	c := w.connect()
	reply := c.Data("sequentialthinking", thought(1, "while it is down", final)).
		Want(t, "recallInfo.success", false, "recallInfo.backend", "local", "recallInfo.txHash", "")
	WantText(t, reply.At("warnings").String(), "saved locally but is not on the chain")
	c.Data("listsessions", nil).Want(t, "count", 1, "warnings.#", 1)
	w.json(0, "sessions", "export", "--all").Want(t, "data.count", 1, "data.warnings.#", 1)
	c.Call("getsession", Args{"key": "perhaps-on-the-chain"}).Want(t, "code", "unavailable")
	c.Data("recallstatus", nil).Want(t, "recallStatus.initialized", false, "recallStatus.pendingWrites", 1)

	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL = Must(url.Parse(n.url))(t) }}
	w.Route("node/", proxy.ServeHTTP)
	for tries := 0; c.Data("recallstatus", nil).At("recallStatus.pendingWrites").String() != "0"; tries++ {
		if time.Sleep(100 * time.Millisecond); tries == 600 {
			t.Fatal("the write was never retried")
		}
	}
	n.world().json(0, "sessions", "list").Want(t, "data.sessions.*.key", JSON([]Value{reply.At("recallInfo.key")}))
	c.Close()
	WantNoText(t, c.Stderr()+reply.String(), "key-in-the-path")
}

func TestTheFeeTheSizeAndTheChainAreGuarded(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	problem := func(w *world, texts ...string) string {
		c := w.connect()
		defer c.Close()
		for i, text := range texts {
			c.Data("sequentialthinking", thought(i+1, text))
		}
		return c.Data("sequentialthinking", thought(len(texts)+1, "end", final)).Want(t, "recallInfo.success", false, "recallInfo.txHash", "").String()
	}
	WantText(t, problem(n.world("RECALL_MAX_FEE=0.000001")), "over RECALL_MAX_FEE of 0.000001")
	WantText(t, problem(n.world("RECALL_CHAIN_ID=1")), "pinned to chain id 1")
	n.call("eth_blockNumber").Want(t, "result", "0x0")

	noise := make([]string, 5)
	for i := range 5 * 2000 {
		noise[i%5] += rand.Text()
	}
	w := n.world("DISABLE_THOUGHT_LOGGING=true")
	WantText(t, problem(w, noise...), "120 KiB", "not be tried again")
	n.call("anvil_setChainId", 5)
	WantText(t, problem(w), "node is on chain 5", "pinned to chain id 31337")
}

// dieAfterSending leaves a data folder whose last session has a transaction that waits to be mined.
func (n node) dieAfterSending() (*world, Value) {
	w := n.world()
	c := w.connect()
	c.Data("sequentialthinking", thought(1, "creates the bucket", final))
	account := c.Data("recallstatus", nil).At("recallStatus.account")
	n.call("evm_setAutomine", false)
	c.Begin("sequentialthinking", thought(1, "sent, then the server dies", final))
	for n.call("eth_getTransactionCount", account, "pending").At("result").String() != "0x3" {
		time.Sleep(10 * time.Millisecond)
	}
	c.Kill()
	w.sql("DELETE FROM leases") // Spares the test the wait for a dead holder's lease.
	return w, account
}

func TestNoTransactionIsReportedOrPaidTwiceWithoutAReceipt(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	w, account := n.dieAfterSending()
	w.json(0, "sessions", "list").Want(t, "data.sessions.0.txHash", "")
	n.call("evm_mine")
	w.json(0, "sessions", "sync").Want(t, "data.written", 1)
	n.call("eth_getTransactionCount", account, "pending").Want(t, "result", "0x3")
}

func TestAnUnderpricedTransactionIsReplaced(t *testing.T) {
	t.Parallel()
	n := startNode(t)
	w, account := n.dieAfterSending()
	n.call("anvil_setNextBlockBaseFeePerGas", "0x2540be400")
	n.call("evm_mine")
	n.call("evm_setIntervalMining", 1)
	w.json(0, "sessions", "sync").Want(t, "data.written", 1)
	n.call("eth_getTransactionCount", account, "pending").Want(t, "result", "0x3")
}

func TestTheKeyAppearsNowhere(t *testing.T) {
	envFile := WriteFile(t, ".env", "RECALL_PRIVATE_KEY=0x"+testKey+"\nRECALL_NETWORK=mainnet\n")
	if err := os.Chmod(envFile, 0o644); err != nil {
		t.Fatal(err)
	}
	w := everythingWorks(t)
	c := w.connect("--toolsets", "all", "--env-file", envFile)
	otherHex := strings.Repeat("ab", 32)
	reply := c.Data("sequentialthinking", thought(1, "key 0x"+strings.ToUpper(testKey)+" tx "+otherHex, Args{"branchId": testKey, testKey: 1}, final)).
		Want(t, "recallInfo.backend", "local")
	session := c.Data("getsession", Args{"key": reply.At("sessionId")}).Want(t, "content.thoughts.0.thought", "key [REDACTED] tx "+otherHex)
	c.Data("cnpj_search", Args{"query": testKey})
	WantText(t, c.Data("recallstatus", Args{"check": true}).Want(t, "recallStatus.initialized", false).String(), "retired in 2025", "RECALL_NETWORK selects no chain")
	c.Close()
	w.json(0, "sessions", "import", "--env-file", envFile, WriteFile(t, "x.jsonl", `{"thought":"`+testKey+`","thoughtNumber":1}`))

	everything := reply.String() + session.String() + c.Stderr() + w.stored() + w.Requests("")[0].Body + w.text(1, "doctor", "--env-file", envFile)
	if strings.Contains(strings.ToLower(everything), testKey) {
		t.Error("the key leaked")
	}
	if runtime.GOOS != "windows" {
		WantText(t, c.Stderr(), "readable by other users")
	}
}

func TestTheKeyLeavesTheEnvironment(t *testing.T) {
	t.Setenv("RECALL_PRIVATE_KEY", testKey)
	t.Setenv("DADOSBR_HOME", t.TempDir())
	a := &app{}
	defer a.close()
	root := a.rootCommand()
	root.SetContext(t.Context())
	if err := a.start(root); err != nil {
		t.Fatal(err)
	}
	WantEqual(t, os.Getenv("RECALL_PRIVATE_KEY"), "")
}

func TestSnapshotOfBytecode(t *testing.T) {
	t.Parallel()
	compile := exec.Command("node", "../../internal/sessions/evm/contract/compile.mjs")
	compile.Env = append(os.Environ(), "NODE_PATH="+filepath.Dir(NodeTool(t, "solc")))
	wantSnapshot(t, "../../internal/sessions/evm/contract/Bucket.hex", string(Must(compile.Output())(t)))
}
