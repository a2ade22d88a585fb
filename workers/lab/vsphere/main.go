// A vCenter or a stand-alone ESXi host with persistent memory, on govmomi's simulator. It listens on loopback only.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"

	_ "github.com/vmware/govmomi/pbm/simulator"
	"github.com/vmware/govmomi/simulator"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	standalone := flag.Bool("standalone", false, "be an ESXi host with no vCenter")
	port := flag.Int("port", 0, "0 takes a free one")
	username := flag.String("username", "", "the one user; the password is in VSPHERE_PASSWORD")
	folder := flag.String("folder", ".", "has server.pem, and gets the datastores and the file `port`")
	flag.Parse()

	model := simulator.VPX()
	model.Host, model.ClusterHost, model.Portgroup = 0, 2, 0
	if *standalone {
		model = simulator.ESX()
	}
	model.Machine, model.Datastore = 0, 0
	// pyvmomi hides the PMEM fields from a server that reports the default, 6.5.
	model.ServiceContent.About.ApiVersion = "8.0.2.0"
	check(model.Create())

	service := model.Service
	service.RegisterEndpoints = !*standalone
	service.Listen = &url.URL{Host: "127.0.0.1:0", User: url.UserPassword(*username, os.Getenv("VSPHERE_PASSWORD"))}
	service.NewServer().Close() // only its routes are wanted: the front serves them

	lab := &Lab{model: model, logins: map[string]bool{}}
	lab.furnish(*folder)
	model.Map().Handler = lab.intercept

	listener := must(net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", *port)))
	announced := filepath.Join(*folder, "port")
	check(os.WriteFile(announced+".new", fmt.Append(nil, listener.Addr().(*net.TCPAddr).Port), 0o644))
	check(os.Rename(announced+".new", announced))
	pem := filepath.Join(*folder, "server.pem")
	log.Fatal(http.ServeTLS(listener, lab, pem, pem))
}
