"""A certificate made on the spot, because browsers lend a phone's camera only to HTTPS pages.

It signs itself and is no authority, so accepting it on a phone trusts this one server and nothing else.
"""

import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import IPv4Address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID
from filelock import FileLock

from ladon.datasets.files import write_whole
from ladon.service.lan import lan_addresses

LIFETIME = timedelta(days=365)
RENEW_BEFORE = timedelta(days=7)
_EARLIER_ADDRESSES = 16
_PEM = serialization.Encoding.PEM


def certificate(data_dir: Path) -> tuple[Path, Path]:
    """The certificate's file and the key's. They are kept while they fit, so that phones are warned only once.

    Processes that share the folder take turns. Each adds its addresses and keeps the key, so the two files match
    whenever another reads them.
    """
    folder = data_dir / "https"
    certfile, keyfile = folder / "certificate.pem", folder / "key.pem"
    addresses = [IPv4Address(address) for address in ["127.0.0.1", *lan_addresses()]]
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        named = _addresses_still_good(certfile, keyfile)
        if not set(addresses) <= set(named):
            wanted = list(dict.fromkeys([*addresses, *named[:_EARLIER_ADDRESSES]]))
            write_whole(certfile, _sign(_kept_or_new_key(keyfile), wanted).public_bytes(_PEM), private=True)
    return certfile, keyfile


def _kept_or_new_key(keyfile: Path) -> ec.EllipticCurvePrivateKey:
    with suppress(OSError, ValueError, TypeError):
        key = serialization.load_pem_private_key(keyfile.read_bytes(), None)
        if isinstance(key, ec.EllipticCurvePrivateKey):
            return key
    key = ec.generate_private_key(ec.SECP256R1())
    pem = key.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    write_whole(keyfile, pem, private=True)
    return key


def _addresses_still_good(certfile: Path, keyfile: Path) -> list[IPv4Address]:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certfile, keyfile)
        kept = x509.load_pem_x509_certificate(certfile.read_bytes())
        names = kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (OSError, ValueError, x509.ExtensionNotFound):
        return []
    if kept.not_valid_after_utc - datetime.now(UTC) <= RENEW_BEFORE:
        return []
    return [address for address in names.get_values_for_type(x509.IPAddress) if isinstance(address, IPv4Address)]


def _sign(key: ec.EllipticCurvePrivateKey, addresses: list[IPv4Address]) -> x509.Certificate:
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Ladon")])
    names = [x509.DNSName("localhost"), *(x509.IPAddress(address) for address in addresses)]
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
