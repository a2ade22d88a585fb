import pytest

from pmemdash.reports.addresses import Addresses

KNOWN = ["esx-1.lab.example", "DB1", "203.0.113.5", "pmem", "ratio"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("No route to ESX-1.lab.example.", "No route to [address 1]."),
        ("root@db1:22, then 203.0.113.5 and db1", "root@[address 1]:22, then [address 2] and [address 1]"),
        ("iostat_203.0.113.5.txt", "iostat_[address 1].txt"),
        ("http://10.1.2.3/ and [fd00::12]:22", "http://[address 1]/ and [[address 2]]:22"),
    ],
)
def test_each_address_gets_its_own_stand_in(text, shown):
    assert Addresses(KNOWN).hide(text) == shown


@pytest.mark.parametrize(
    "text", ["db12 mydb1", "203.0.113.50", "Oracle 12.2.0.1", "3.10.0.1.2", "2024-03-20T12:00:00Z", "storage=pmem"]
)
def test_what_only_looks_like_one_stays(text):
    assert Addresses(KNOWN).hide(text) == text


def test_a_document_keeps_its_numbers_and_the_words_of_the_api():
    document = {"chart": "ratio", "value": 1.5, "labels": [{"kind": "esx-1.lab.example"}]}

    assert Addresses(KNOWN).hide_in(document) == {"chart": "ratio", "value": 1.5, "labels": [{"kind": "[address 1]"}]}
