package dev.adaptivequery.operator.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.grpc.ServerCredentials;
import io.grpc.TlsServerCredentials;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;

/** The operator's TLS certificate, and the tokens that it issues to queries. */
public final class OperatorIdentity {
    private final String caCertificate;
    private final ServerCredentials credentials;
    private final HashFunction signer;

    /** @param directory holds {@code ca.crt}, {@code tls.crt} and {@code tls.key}, as a TLS Secret does */
    public OperatorIdentity(Path directory) throws IOException, GeneralSecurityException {
        Path key = directory.resolve("tls.key");
        caCertificate = Files.readString(directory.resolve("ca.crt"));
        // Helm and cert-manager write PKCS #1 keys, which gRPC cannot read and the Kubernetes client can.
        credentials = TlsServerCredentials.newBuilder()
                .keyManager(SSLUtils.keyManagers(
                        null, directory.resolve("tls.crt").toString(), null, key.toString(), "RSA", "", null, null))
                .build();
        signer = Hashing.hmacSha256(Files.readAllBytes(key));
    }

    /** The PEM certificate that executors trust. */
    public String getCaCertificate() {
        return caCertificate;
    }

    ServerCredentials getServerCredentials() {
        return credentials;
    }

    /** Derived from the private key, so that a restarted operator knows every token without storing any. */
    public String createToken(String queryUid) {
        return signer.hashString(queryUid, UTF_8).toString();
    }

    boolean isValidToken(String queryUid, String token) {
        return MessageDigest.isEqual(createToken(queryUid).getBytes(UTF_8), token.getBytes(UTF_8));
    }
}
