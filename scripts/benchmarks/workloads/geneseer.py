"""A reply stream with one long list of results, of which one in fifty has failed."""

import sys

from speclint.formats import geneseer


def result(number: int) -> geneseer.TestResult:
    test_class, test_method = f"shop.orders.Order{number // 100}Test", f"handlesCase{number}"
    if number % 50:
        return geneseer.TestResult(test_class=test_class, test_method=test_method)
    message = f"expected:<{number}> but was:<0>"
    trace = f"java.lang.AssertionError: {message}\n" + f"\tat {test_class}.{test_method}(Order.java:7)\n" * 6
    return geneseer.TestResult(
        test_class=test_class, test_method=test_method, failure_message=message, failure_stacktrace=trace
    )


if __name__ == "__main__":
    geneseer.dump([[result(number) for number in range(int(sys.argv[2]))]], sys.argv[1])
