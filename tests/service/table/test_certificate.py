import ssl
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from cryptography import x509

from ladon.service import tls


@pytest.fixture(autouse=True)
def addresses(monkeypatch):
    found = ["192.168.1.20"]
    monkeypatch.setattr(tls, "lan_addresses", lambda: found)
    return found


def made(data_dir):
    return x509.load_pem_x509_certificate(tls.certificate(data_dir)[0].read_bytes())


def addresses_in(certificate):
    names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    return set(map(str, names.get_values_for_type(x509.IPAddress)))


def test_it_names_this_computer_and_can_vouch_for_no_other(data_dir):
    certificate = made(data_dir)
    assert addresses_in(certificate) == {"127.0.0.1", "192.168.1.20"}
    assert not certificate.extensions.get_extension_for_class(x509.BasicConstraints).value.ca
    assert stat.S_IMODE(tls.certificate(data_dir)[1].stat().st_mode) == 0o600


def test_it_is_kept_until_the_address_changes(data_dir, addresses):
    first = made(data_dir)
    assert made(data_dir) == first
    addresses[0] = "10.0.0.7"
    assert "10.0.0.7" in addresses_in(made(data_dir))


def test_servers_that_start_together_on_one_folder_all_get_a_pair_that_names_them(data_dir, monkeypatch):
    own, together = threading.local(), threading.Barrier(8)
    monkeypatch.setattr(tls, "lan_addresses", lambda: [own.address])

    def start(number):
        own.address = f"172.18.0.{number}"
        together.wait()
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(*tls.certificate(data_dir))
        return own.address

    with ThreadPoolExecutor(8) as servers:
        started = set(servers.map(start, range(1, 9)))
    own.address = "172.18.0.1"
    assert addresses_in(made(data_dir)) == {"127.0.0.1", *started}


def test_it_is_renewed_before_it_expires(data_dir, monkeypatch):
    monkeypatch.setattr(tls, "LIFETIME", timedelta(days=3))
    assert made(data_dir) != made(data_dir)


@pytest.mark.parametrize("damaged", [0, 1], ids=["certificate", "key"])
def test_a_damaged_file_is_replaced(data_dir, damaged):
    first = made(data_dir)
    tls.certificate(data_dir)[damaged].write_bytes(b"-----BEGIN")
    assert made(data_dir) != first
