import java.io.File;
import java.net.InetSocketAddress;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.IHMSHandler;
import org.apache.hadoop.hive.metastore.TSetIpAddressProcessor;
import org.apache.hadoop.hive.metastore.txn.TxnDbUtil;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/** Serves Hive's real metastore on a free loopback port, which its own main cannot. The argument is its folder. */
public class Metastore {
  /** Lets the metastore take locations in S3, for which Spark has no driver. It only ever spells them. */
  public static class S3 extends RawLocalFileSystem {
    private URI bucket;

    @Override
    public void initialize(URI uri, Configuration conf) {
      bucket = uri.resolve("/");
      setConf(conf);
    }

    @Override
    public URI getUri() {
      return bucket == null ? super.getUri() : bucket;
    }
  }

  public static void main(String[] args) throws Exception {
    HiveConf conf = new HiveConf();
    conf.setClassLoader(S3.class.getClassLoader());
    conf.set("fs.s3a.impl", S3.class.getName());
    Thread.currentThread().setContextClassLoader(S3.class.getClassLoader());
    conf.set("javax.jdo.option.ConnectionURL", "jdbc:derby:" + args[0] + "/db;create=true");
    conf.set("hive.metastore.warehouse.dir", "file://" + args[0] + "/warehouse");
    conf.set("hive.metastore.schema.verification", "false");
    conf.set("datanucleus.schema.autoCreateAll", "true");
    conf.set("datanucleus.connectionPoolingType", "HikariCP");
    if (!new File(args[0], "db").exists()) {
      TxnDbUtil.prepDb(conf); // the tables of locks
    }
    IHMSHandler handler = HiveMetaStore.newRetryingHMSHandler(new HiveMetaStore.HMSHandler("hms", conf, false), conf);
    TServerSocket socket = new TServerSocket(new InetSocketAddress("127.0.0.1", 0));
    System.out.println("port " + socket.getServerSocket().getLocalPort() + " is ready");
    new TThreadPoolServer(new TThreadPoolServer.Args(socket).processor(new TSetIpAddressProcessor<>(handler))).serve();
  }
}
