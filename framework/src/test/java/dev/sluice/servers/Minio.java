package dev.sluice.servers;

import com.amazonaws.ClientConfiguration;
import com.amazonaws.auth.AWSStaticCredentialsProvider;
import com.amazonaws.auth.BasicAWSCredentials;
import com.amazonaws.client.builder.AwsClientBuilder;
import com.amazonaws.services.securitytoken.AWSSecurityTokenService;
import com.amazonaws.services.securitytoken.AWSSecurityTokenServiceClientBuilder;
import com.amazonaws.services.securitytoken.model.AssumeRoleRequest;
import com.amazonaws.services.securitytoken.model.Credentials;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** S3 with one bucket, behind a relay that notes each request. */
public final class Minio implements FileServer {
  private static final String USER = "sluice";
  private static final String PASSWORD = "s3cret-for-Minio";

  private final Programs programs = new Programs();
  private final Relay relay;

  /** Hadoop keeps one client for each bucket's name, so no two servers share one. */
  private final String bucket;

  public Minio(Path folder) throws Exception {
    int port = Programs.freePort();
    bucket = "lake-" + port;
    Files.createDirectories(folder.resolve("minio").resolve(bucket));
    ProcessBuilder server =
        new ProcessBuilder(
            Programs.installed("SLUICE_TEST_MINIO").toString(),
            "server",
            "--address",
            "127.0.0.1:" + port,
            "--certs-dir",
            folder.resolve("minio-certs").toString(),
            folder.resolve("minio").toString());
    server
        .environment()
        .putAll(
            Map.of(
                "MINIO_ROOT_USER", USER,
                "MINIO_ROOT_PASSWORD", PASSWORD,
                "MINIO_UPDATE", "off",
                "MINIO_CALLHOME_ENABLE", "off",
                "MINIO_BROWSER", "off"));
    programs.serve(server, folder.resolve("minio.log"), "API: http");
    relay = new Relay(port);
  }

  @Override
  public String uri(String path) {
    return "s3a://" + bucket + "/" + path;
  }

  @Override
  public Map<String, String> settings() {
    return Map.of(
        "fs.s3a.endpoint",
        "http://127.0.0.1:" + relay.port(),
        "fs.s3a.endpoint.region",
        "us-east-1",
        "fs.s3a.path.style.access",
        "true",
        "fs.s3a.aws.credentials.provider",
        "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "fs.s3a.access.key",
        USER,
        "fs.s3a.secret.key",
        PASSWORD);
  }

  /** Like {@link #conf}, for an account that is confined by a policy on the bucket "lake". */
  public String confinedBy(String policy) {
    AWSSecurityTokenService tokens =
        AWSSecurityTokenServiceClientBuilder.standard()
            // The server may announce itself before it has loaded its accounts.
            .withClientConfiguration(new ClientConfiguration().withMaxErrorRetry(15))
            .withCredentials(
                new AWSStaticCredentialsProvider(new BasicAWSCredentials(USER, PASSWORD)))
            .withEndpointConfiguration(
                new AwsClientBuilder.EndpointConfiguration(
                    "http://127.0.0.1:" + relay.port(), "us-east-1"))
            .build();
    try {
      Credentials account =
          tokens
              .assumeRole(
                  new AssumeRoleRequest()
                      .withRoleArn("arn:aws:iam::0:role/any")
                      .withRoleSessionName("sluice")
                      .withPolicy(policy.replace(":::lake", ":::" + bucket)))
              .getCredentials();
      Map<String, String> confined = new HashMap<>(settings());
      confined.put(
          "fs.s3a.aws.credentials.provider",
          "org.apache.hadoop.fs.s3a.TemporaryAWSCredentialsProvider");
      confined.put("fs.s3a.access.key", account.getAccessKeyId());
      confined.put("fs.s3a.secret.key", account.getSecretAccessKey());
      confined.put("fs.s3a.session.token", account.getSessionToken());
      return FileServer.conf(confined);
    } finally {
      tokens.shutdown();
    }
  }

  /**
   * The requests since the last call, each as its kind and its path, such as {@code LIST raw/}. The
   * kinds are LIST, HEAD, GET, PUT, POST, DELETE, and COPY, which is how S3 renames.
   */
  public List<String> takeRequests() {
    return relay.takeHeads().stream().map(this::describe).toList();
  }

  @Override
  public void close() throws IOException {
    try (programs) {
      relay.close();
    }
  }

  private String describe(String head) {
    String[] words = head.split(" ", 3);
    String target = java.net.URLDecoder.decode(words[1], java.nio.charset.StandardCharsets.UTF_8);
    if (target.contains("list-type=")) {
      return "LIST " + target.replaceFirst(".*[?&]prefix=([^&]*).*", "$1");
    }
    String kind =
        head.toLowerCase(Locale.ROOT).contains("\nx-amz-copy-source:")
            ? "COPY"
            : target.endsWith("?delete") ? "DELETE" : words[0];
    return kind + " " + target.replaceFirst("^/" + bucket + "/?", "");
  }
}
