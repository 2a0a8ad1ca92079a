"""What someone might type. They are not chosen for any one set, so some fit nothing in it."""

PHRASES = """
    a sunset; a tiger; a polar bear; horses in a meadow; an airplane in the sky; a racing car;
    a train; a bridge; a beach; snowy mountains; a waterfall; a desert; a coral reef; a swimmer;
    a bird in its nest; an owl; a fox; a deer; elephants; a zebra; a cat; a dog on the grass;
    a flower garden; a red rose; a cactus; a forest in autumn; a palm tree; ancient ruins;
    a statue; a temple; a castle; a church; a city at night; a street market; boats in a harbor;
    a lighthouse; a portrait of a woman; children; people dancing; a man with a hat; a farm;
    a lake; clouds; a lizard; a butterfly; fruit; a plate of food; a door; a bus; a musical
    instrument
"""


def phrases() -> list[str]:
    return [" ".join(phrase.split()) for phrase in PHRASES.split(";")]
