"""A certificate made on the spot, because browsers lend a phone's camera only to HTTPS pages.

It signs itself and is no authority, so accepting it on a phone trusts this one server and nothing else.
"""

import os
import ssl
import tempfile
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from ladon.service.lan import lan_addresses

LIFETIME = timedelta(days=365)
RENEW_BEFORE = timedelta(days=7)


def certificate(data_dir: Path) -> tuple[Path, Path]:
    """The certificate's file and the key's. They are kept while they fit, so that phones are warned only once."""
    folder = data_dir / "https"
    certfile, keyfile = folder / "certificate.pem", folder / "key.pem"
    addresses = {IPv4Address(address) for address in ["127.0.0.1", *lan_addresses()]}
    if not _still_fits(certfile, keyfile, addresses):
        folder.mkdir(parents=True, exist_ok=True)
        key = ec.generate_private_key(ec.SECP256R1())
        pem = serialization.Encoding.PEM
        _write(keyfile, key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
        _write(certfile, _sign(key, addresses).public_bytes(pem))
    return certfile, keyfile


def _still_fits(certfile: Path, keyfile: Path, addresses: set[IPv4Address]) -> bool:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certfile, keyfile)
        kept = x509.load_pem_x509_certificate(certfile.read_bytes())
        names = kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (OSError, ValueError, x509.ExtensionNotFound):
        return False
    fresh = kept.not_valid_after_utc - datetime.now(UTC) > RENEW_BEFORE
    return fresh and addresses <= set(names.get_values_for_type(x509.IPAddress))


def _sign(key: ec.EllipticCurvePrivateKey, addresses: set[IPv4Address]) -> x509.Certificate:
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Ladon")])
    names = [x509.DNSName("localhost"), *(x509.IPAddress(address) for address in sorted(addresses))]
    yesterday = datetime.now(UTC) - timedelta(days=1)  # A phone's clock may be behind ours.
    return (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(yesterday)
        .not_valid_after(yesterday + LIFETIME)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )


def _write(path: Path, content: bytes) -> None:
    """Whole or not at all, and readable by its owner alone."""
    descriptor, name = tempfile.mkstemp(dir=path.parent)
    with os.fdopen(descriptor, "wb") as file:
        file.write(content)
    Path(name).replace(path)
