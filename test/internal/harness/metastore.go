package harness

import (
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
)

//go:embed Metastore.java
var metastoreSource []byte

// LaunchMetastore starts a Hive metastore that runs until the end of Main, and returns its host:port. It has the tables
// that Spark makes by a script. Those are made once and kept in the cache, so their files must not be changed.
func LaunchMetastore(sparkSQL string) (address string, _ error) {
	bin, err := Install("pyspark=4.1", "openjdk=17")
	if err != nil {
		return "", err
	}
	homes, _ := filepath.Glob(filepath.Join(bin, "../lib/python3*/site-packages/pyspark"))
	if len(homes) == 0 {
		return "", fmt.Errorf("there is no pyspark beside %s", bin)
	}
	s := spark{bin, homes[0]}
	made, err := cached(fmt.Sprintf("metastore-%.6x", sha256.Sum256(append([]byte(sparkSQL), metastoreSource...))), func(dir string) error {
		return s.prepare(dir, sparkSQL)
	})
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp("", "pgweir-metastore")
	if err != nil {
		return "", err
	}
	atExit(func() { _ = os.RemoveAll(dir) })
	if err := os.CopyFS(filepath.Join(dir, "db"), os.DirFS(filepath.Join(made, "db"))); err != nil {
		return "", err
	}
	process, address, err := s.serve(dir)
	if process != nil {
		atExit(func() { _ = process.Stop(syscall.SIGKILL) })
	}
	return address, err
}

// spark is an installation of Spark, whose jars include Hive's.
type spark struct{ bin, home string }

func (s spark) command(dir, program string, args ...string) *exec.Cmd {
	command := Command(program, args...)
	command.Dir, command.Env = dir, append(command.Env, "SPARK_HOME="+s.home, "JAVA_HOME="+filepath.Join(s.bin, "../lib/jvm"), "TZ=UTC",
		"SPARK_LOCAL_IP=127.0.0.1", "SPARK_LOCAL_HOSTNAME=127.0.0.1", "JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
	return command
}

var metastorePort = regexp.MustCompile(`port (\d+) is ready`)

func (s spark) serve(dir string) (_ *Process, address string, _ error) {
	if err := os.WriteFile(filepath.Join(dir, "Metastore.java"), metastoreSource, 0o644); err != nil {
		return nil, "", err
	}
	process, err := StartProcess(s.command(dir, filepath.Join(s.bin, "java"), "-Xmx512m", "-cp", s.home+"/jars/*", "Metastore.java", dir), syscall.SIGKILL)
	if err != nil {
		return nil, "", err
	}
	for range 4 { // Derby starts slowly on a busy machine
		if err = process.AwaitOutput(" is ready"); err == nil {
			return process, "127.0.0.1:" + metastorePort.FindStringSubmatch(process.Log())[1], nil
		}
	}
	return process, "", err
}

func (s spark) prepare(dir, script string) error {
	if err := errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, "tables.sql"), []byte(script), 0o644)); err != nil {
		return err
	}
	process, address, err := s.serve(dir)
	if process != nil {
		defer func() { _ = process.Stop(syscall.SIGKILL) }() // Derby has logged every commit
	}
	if err != nil || script == "" {
		return err
	}
	args := []string{"--master", "local[1]", "-f", "tables.sql"}
	for _, setting := range []string{
		"ui.enabled=false", "driver.bindAddress=127.0.0.1", "driver.host=127.0.0.1", "sql.shuffle.partitions=1", "sql.warehouse.dir=" + dir + "/warehouse",
		"hadoop.hive.metastore.uris=thrift://" + address, "hadoop.hive.exec.dynamic.partition.mode=nonstrict",
	} {
		args = append(args, "--conf", "spark."+setting)
	}
	return run(s.command(dir, filepath.Join(s.home, "bin/spark-sql"), args...))
}
