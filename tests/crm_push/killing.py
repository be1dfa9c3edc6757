"""Killing real pushes at random points. The quick test and tests/benchmarks/kill_pushes.py both run this."""

import multiprocessing
import os
import random
import signal
import threading
from collections import Counter

from steward.remote.crm import waiting
from steward.workspace import Workspace

_WAYS_ON = ("go on", "push anew", "pull, and push anew")
_GROUPS_IN_A_ROUND = 3
_LONGEST_DELAY = 0.012


def push_in_this_process(path, source, environment, goes_on):
    os.environ.update(environment)
    waiting._sleep = lambda _: None
    with Workspace.open(path) as workspace:
        push_what_is_left(workspace.connectors.push, source, goes_on)


def push_what_is_left(service, source, goes_on):
    if goes_on and (unfinished := [each for each in service.pushes() if each.unsent]):
        service.retry(unfinished[0].id)
    elif not (preview := service.preview(source)).is_empty:
        service.send(preview)


class Killings:
    """Round by round, a steward approves a few groups and pushes, and the push is killed until one gets through."""

    def __init__(self, steward, kills, seed):
        self.steward, self.crm, self.wanted = steward, steward.crm, kills
        self.random = random.Random(seed)
        self.kills, self.in_doubt, self.ways_on = 0, 0, Counter()
        self.decided, self.opted_out, self.lost_opt_outs = [], [], set()
        self._groups = [self._add_group(number) for number in range(kills * _GROUPS_IN_A_ROUND * 2)]
        # Forking after the imports keeps each process cheap.
        self._processes = multiprocessing.get_context("forkserver")
        self._processes.set_forkserver_preload(
            [__name__, "httpx", "steward.remote.crm.salesforce", "steward.remote.crm.hubspot"]
        )

    def run(self):
        self.steward.connect()
        while self.kills < self.wanted:
            self._decide_some()
            way = "push anew"
            while self.kills < self.wanted and self._is_killed(way == "go on"):
                self.kills += 1
                self.in_doubt += any(each.count("sending") for each in self.steward.service.pushes())
                self._check_opt_outs(only_if_merged=True)
                self.ways_on[way := self.random.choice(_WAYS_ON)] += 1
                if "pull" in way:
                    self.steward.pull()
        for goes_on in (True, False, False):
            push_what_is_left(self.steward.service, self.steward.source, goes_on)
        self._check_opt_outs(only_if_merged=False)
        self.steward.pull()
        return self.figures()

    def figures(self):
        crm, asked = self.crm, Counter(each.body for each in self.crm.at.sent(self.crm.is_merge))
        expected = sum(len(each) - 1 for each in self.decided)
        return {
            "kills": self.kills,
            "with a request in doubt": self.in_doubt,
            "merges approved": expected,
            "merges made": len(crm.at.merges),
            "merges repeated": max(asked.total() - len(crm.at.merges), asked.total() - len(asked)),
            "merges dropped": sum(len({crm.now(one) for one in each}) - 1 for each in self.decided),
            "people opted out": len(self.opted_out),
            "opt-outs lost": len(self.lost_opt_outs),
            "values lost": sum(not crm.value(each[0], name) for each in self.decided for name in ("title", "source")),
            "changes left": len(self.steward.preview().rows) + sum(n.unsent for n in self.steward.service.pushes()),
            "faults in the workspace": len(self.steward.ws.entities.check()),
        }

    def _add_group(self, number):
        def word():
            return "".join(self.random.choice("bdfgklmnprstvz") + self.random.choice("aeiou") for _ in range(4)).title()

        name, size = {"first": word(), "last": word()}, self.random.choice((2, 2, 3))
        ids = [self.crm.add(**name, email=f"p{number}.{n}@{word()}.example".lower()) for n in range(size)]
        self.crm.edit(ids[-1], title="Curator", source="Trade show")
        if has_left := self.random.random() < 0.3:
            self.crm.opt_out(ids[-1])
        return ids, has_left

    def _decide_some(self):
        for _ in range(_GROUPS_IN_A_ROUND):
            ids, has_left = self._groups.pop()
            self.steward.merge(*ids)
            if is_listed := len(self.decided) % 3 == 0:
                self.steward.suppress(ids[0])
            self.decided.append(ids)
            self.opted_out += [ids] * (has_left or is_listed)

    def _is_killed(self, goes_on):
        """Run a push in a process, and kill it during a random request or a moment after. Return whether it died."""
        tokens = {name: value for name, value in os.environ.items() if name.startswith("STEWARD_")}
        arguments = self.steward.ws.path, self.steward.source, tokens, goes_on
        process = self._processes.Process(target=push_in_this_process, args=arguments)
        delay = self.random.choice((0, self.random.uniform(0, _LONGEST_DELAY)))
        timer = threading.Timer(delay, process.kill)
        most = 24 if self.crm.title == "Salesforce" else 45
        self.crm.at.before("", timer.start if delay else process.kill, nth=self.random.randint(1, most))
        process.start()
        process.join()
        with self.crm.at.lock:
            self.crm.at.faults.clear()
            timer.cancel()
        assert process.exitcode in (0, -signal.SIGKILL)
        return process.exitcode != 0

    def _check_opt_outs(self, only_if_merged):
        crm = self.crm
        for ids in self.opted_out:
            now = Counter(map(crm.now, ids))
            to_check = [each for each, count in now.items() if count > 1 or not only_if_merged]
            self.lost_opt_outs.update(ids[0] for each in to_check if not crm.has_opted_out(each))
