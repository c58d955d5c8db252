#!/usr/bin/env python3
"""Runs the tests of the command line, the server and the debugger on another platform's executable.

suites.py PLATFORM LAUNCHER [PART_OF_A_NAME...]
"""

import io
import itertools
import multiprocessing
import os
import signal
import sys
import unittest
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.dont_write_bytecode = True
TESTS = Path(__file__).resolve().parents[1]

# Why tests cannot apply, and a part of the name of each.
EVERYWHERE = {
    "it loads a library of this machine into the process": ["test_crashes."],
    "it counts instructions with valgrind": ["test_work."],
}
EMULATED = {
    "there is no Vulkan driver for it": ["OnVulkan.", "test_a_lost_device"],
    "it runs a copy of the executable as another user": [
        "test_a_cache_that_cannot_be_written",
        "test_the_server_goes_on_past_unreadable_files",
        "test_unreadable_files_are_named",
        "test_format_goes_on_past_a_file_that_it_cannot_replace",
    ],
}
WINE = {
    "it replaces the PATH, which Wine needs and does not pass on": [
        "test_beside_slangc",
        "test_in_slangpy",
        "test_in_the_vulkan_sdk",
        "test_without_an_installed_slang",
        "test_other_compilers_get_the_flags",
        "test_opening_a_folder_runs_nothing",
    ],
    "Wine hides Unix's links, modes and owners": [
        "test_lines_and_paths_are_the_clients",
        "test_links_that_loop",
        "test_one_file_under_several_spellings",
        "test_format_replaces_a_file_and_keeps_its_mode",
        "test_the_owner_stays",
    ],
    "it needs a process, a socket, a terminal or a program of Unix": [
        "test_with_the_input_left_open",
        "test_connecting_to_a_pipe",
        "test_run_on_a_terminal",
        "test_ptx",
    ],
    "Windows allows no such name of a file": ["test_a_name_that_is_not_utf8", "test_a_message_cannot_start_a_workflow"],
    "it gives or expects an absolute path with no drive": [
        "test_a_likely_folder_is_offered",
        "test_flags_and_settings_agree",
        "test_paths_start_at_the_repository",
    ],
}
NODE = {
    "it has no sockets and starts no programs": ["Transports.", "test_ptx", "test_other_compilers_get_the_flags"],
    "Node's names of files are text": ["test_a_name_that_is_not_utf8"],
}
LEFT_OUT = {
    "linux-x86_64": EVERYWHERE,
    "linux-aarch64": EVERYWHERE | EMULATED,
    "win32-x64": EVERYWHERE | EMULATED | WINE,
    "universal": EVERYWHERE | EMULATED | NODE,
}
classes = []


class Result(unittest.TextTestResult):
    """A test may wait for ever for a program that has ended, so each has a time limit."""

    def startTest(self, test):
        super().startTest(test)
        signal.signal(signal.SIGALRM, lambda *_: test.fail("it took too long"))
        signal.alarm(int(os.environ.get("TEST_SECONDS", 300)))


def each_test(suite):
    for item in suite:
        yield from each_test(item) if isinstance(item, unittest.TestSuite) else [item]


def run_class(index):
    """In a process of its own, which has `classes` from its parent."""
    report = io.StringIO()
    result = unittest.TextTestRunner(report, resultclass=Result).run(unittest.TestSuite(classes[index]))
    if not result.wasSuccessful():
        print(report.getvalue(), flush=True)
    return result.testsRun - len(result.skipped), len(result.failures) + len(result.errors)


def main():
    platform, launcher, *parts = sys.argv[1:]
    os.environ |= {"SLANGLENS": launcher, "SLANGLENS_VERIFY": "1"}
    if platform == "win32-x64":
        os.environ["SLANGLENS_DRIVE"] = "Z:"
    left_out = [name for names in LEFT_OUT[platform].values() for name in names]
    tests = [
        test
        for folder in ("lsp", "dap")
        for test in each_test(unittest.TestLoader().discover(TESTS / folder))
        if not parts or any(part in test.id() for part in parts)
    ]
    chosen = [test for test in tests if not any(name in test.id() for name in left_out)]
    classes.extend(list(group) for _, group in itertools.groupby(chosen, type))
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("fork")) as pool:
        counts = list(pool.map(run_class, range(len(classes))))
    ran, failures = sum(count for count, _ in counts), sum(count for _, count in counts)
    print(f"{platform}: {ran} tests ran, with {failures} failures; {len(tests) - len(chosen)} cannot apply")
    return ran == 0 or failures > 0


if __name__ == "__main__":
    sys.exit(main())
