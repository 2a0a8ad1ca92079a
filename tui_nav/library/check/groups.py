"""From candidates and verdicts to groups, in which every member was compared with the leader.

So no chain of small differences can join two pictures that differ.
"""

from collections.abc import Mapping

Pair = tuple[int, int]  # the earlier picture first
Choices = Mapping[int, list[int]]  # the candidates of each picture, in the order of the pictures


def follow(choices: Choices, verdicts: Mapping[Pair, bool]) -> tuple[dict[int, int], list[Pair]]:
    """The leader of each picture that is a copy, and the pairs whose verdicts are wanted next."""
    leaders: dict[int, int] = {}
    wanted = []
    for picture, candidates in choices.items():
        for candidate in candidates:
            pair = candidate, picture
            if verdicts.get(pair) and candidate in leaders:
                # Assuming that the leader agrees lets a long chain be settled in one round.
                pair = leaders[candidate], picture
                if verdicts.get(pair, True):
                    leaders[picture] = pair[0]
            elif verdicts.get(pair):
                leaders[picture] = candidate
            if pair not in verdicts:
                wanted.append(pair)
            if verdicts.get(pair, True):
                break
    return {it: leader for it, leader in leaders.items() if (leader, it) in verdicts}, wanted


def leading_to(anchors: int, choices: Choices) -> Choices:
    """Only the candidates that are among the first `anchors` pictures, or lead to one of them."""
    kept: dict[int, list[int]] = {}
    for picture, candidates in choices.items():
        if useful := [it for it in candidates if it < anchors or it in kept]:
            kept[picture] = useful
    return kept
