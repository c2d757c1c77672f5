<?xml version="1.0" encoding="UTF-8"?>
<!-- An S3 client that a test forgot to configure must ask neither AWS nor a metadata service. -->
<configuration>
  <property>
    <name>fs.s3a.aws.credentials.provider</name>
    <value>org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider</value>
  </property>
  <property>
    <name>fs.s3a.endpoint</name>
    <value>http://127.0.0.1:1</value>
  </property>
</configuration>
