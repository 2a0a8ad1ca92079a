"""Names for what pictures show. After a change, run `python -m tui_nav.library.vocabulary`."""

from typing import NamedTuple

# For each theme, its names. After a colon stand the phrases that the model reads for a name, where
# the name itself would not do.
_THEMES = {
    "people": """
        portraits: a portrait of a man, a portrait of a woman, a close-up of a face
        people: a person, two people, people in a street, people at work, people in a village
        selfies: a selfie
        children: a child, children playing
        babies: a baby
        groups of people: a group photo, a family photo
        crowds: a crowd
        costumes: people in traditional dress, a person in a costume, a tribal person
        fashion: a fashion model, a model in a swimsuit
        soldiers
        hands: a hand""",
    "events": """
        weddings: a wedding
        parties: a party, a birthday party
        concerts: a concert, a musician playing
        dancers
        parades: a parade
        meetings: a meeting, a speaker at a conference
        Christmas: Christmas decorations
        fireworks""",
    "sports": """
        ball games: a soccer match, a basketball game, a baseball game, a volleyball game
        tennis
        golf
        running: runners
        cycling: a cyclist
        swimming: a swimmer, a swimming pool
        water sports: surfing, kayaking, scuba diving
        winter sports: skiing, ice hockey
        hiking: hikers, rock climbing
        fitness: a workout in a gym, martial arts
        motor racing: a racing car
        sports gear: a ball, a racket, a helmet, dumbbells, skis""",
    "animals": """
        dogs: a dog, a puppy
        cats: a cat
        horses: a horse, a horse with a foal
        farm animals: cows, sheep, a pig, a goat, chickens
        birds: a bird, a bird of prey, a water bird, a parrot, an owl, penguins, a bird's nest
        fish: a fish, a shark, a stingray
        sea life: a coral reef, a jellyfish, a starfish, a crab, a lobster, a seashell
        whales and seals: a whale, a dolphin, a seal
        insects: an insect, a bee, a beetle, an ant, a dragonfly, a centipede
        butterflies: a butterfly
        spiders: a spider, a scorpion
        snails: a snail
        reptiles: a lizard, a snake, a turtle, a crocodile
        frogs: a frog
        big cats: a lion, a tiger, a leopard, a lynx
        bears: a bear, a polar bear, a panda
        elephants: an elephant, elephants in a savanna
        monkeys: a monkey, an ape
        deer and antelopes: a deer, an elk, an antelope
        foxes and wolves: a fox, a wolf
        zebras and giraffes: a zebra, a herd of zebras, a giraffe
        small mammals: a rabbit, a squirrel, a hamster, an otter, a hedgehog, an armadillo
        wildlife: a hippo, a rhino, a camel, a kangaroo, a koala, a bison
        dinosaurs: a dinosaur""",
    "plants": """
        flowers: a flower, a field of flowers, a bouquet, an orchid, a lily, a tree in blossom
        roses: a rose
        tulips
        sunflowers: a sunflower
        daisies: a daisy
        dandelions: a dandelion
        trees: a tree, palm trees
        leaves: leaves, a diseased leaf
        houseplants: a potted plant
        cacti: a cactus
        mushrooms
        gardens: a garden, a park
        grass""",
    "landscapes": """
        beaches: a beach, people on a beach
        coasts: a rocky coast, an island
        the sea: the open sea, waves
        mountains: mountains, snowy mountains, a valley
        forests: a forest
        lakes and rivers: a lake, a river
        waterfalls: a waterfall
        deserts: a desert, sand dunes
        canyons and rocks: a canyon, rock formations, a cave
        fields: farmland, a meadow, a vineyard
        snow and ice: a snowy landscape, a glacier
        sunsets: a sunset
        skies: clouds in the sky, a rainbow, lightning
        night skies: a starry sky, the moon, an aurora
        fire: a fire, a volcano""",
    "places": """
        cities: a city skyline, a city at night
        streets: a street
        villages: a village
        houses: a house, a hut, a barn
        buildings: a building, a skyscraper, a tower, a lighthouse
        churches and temples: a church, a temple, a mosque
        castles and palaces: a castle, a palace
        ruins and monuments: ancient ruins, a monument, a pyramid
        bridges: a bridge
        roads: a road, traffic seen from a car
        harbors: a harbor
        shops and markets: a market, a shop
        industry: a factory, a construction site, a warehouse
        doors and windows: a door, a window
        signs: a sign, a traffic sign""",
    "interiors": """
        rooms: a living room, a bedroom, a hallway
        kitchens: a kitchen
        bathrooms: a bathroom
        offices: an office, a classroom
        restaurants: a restaurant
        halls: the inside of a church, a museum hall
        furniture: a chair, a table, a sofa, a bookshelf, a cabinet
        lamps: a lamp""",
    "vehicles": """
        cars: a car
        buses: a bus
        trucks: a truck
        tractors and diggers: a tractor, an excavator
        motorcycles: a motorcycle, a snowmobile
        bicycles: a bicycle
        carts: a cart, a wheelchair
        trains: a train, a steam locomotive
        boats: a boat, a ship, a sailboat
        aircraft: an airplane, a fighter jet, a helicopter
        balloons: a hot air balloon""",
    "food": """
        meals: a plate of food, a table laid with food, a salad, a bowl of soup, grilled meat
        fast food: a pizza, a hamburger, a hot dog, a sandwich
        fruit: fruit, apples, citrus fruit, berries, bananas
        vegetables: vegetables, bell peppers, a cabbage
        bread: bread, pastries
        desserts: a cake, ice cream, candy
        drinks: a drink, a cup of coffee, a glass of wine""",
    "objects": """
        clothes: a shirt, a dress, a hat, a tie, underwear
        shoes
        bags: a handbag, a backpack
        accessories: sunglasses, an umbrella
        jewelry
        clocks and watches: a clock, a wristwatch
        cosmetics: cosmetics, a perfume bottle
        electronics: a laptop, a phone, a television, a camera, a printer, a microphone, headphones
        circuit boards: a circuit board
        appliances: a kitchen appliance, a washing machine, a refrigerator, a fan, a hair dryer
        kitchenware: a pan, a bowl, a mug, a jug, kitchen utensils
        bottles and boxes: a bottle, a can, a cardboard box
        tools: a hand tool, a power tool, a hammer, a knife, scissors
        machine parts: a machine, a metal part, screws and nails
        stationery: pens and pencils, a ruler, a binder
        medical supplies: a syringe, a stethoscope, a bandage, pills, a stretcher
        books: a book
        instruments: a guitar, a piano, a violin, a brass instrument, a flute, drums, an accordion
        toys and games: a toy, a doll, a board game, playing cards
        money: coins, banknotes
        weapons: a gun, a sword
        flags: a flag""",
    "art": """
        paintings: a painting, a mural
        drawings: a pencil drawing, a line drawing
        cartoons: a cartoon, an anime character, a comic strip
        sculptures: a statue, a stone carving
        graffiti
        icons and logos: an icon, a logo, clip art
        renderings: a 3D rendering, a video game
        abstract pictures: abstract art, a color gradient, blurred lights, a plain color""",
    "textures": """
        fabrics: a fabric texture
        wood: a wood texture, tree bark
        stone and brick: a stone texture, a brick wall, gravel, sand, cracked concrete
        metal: a metal texture
        water: a water surface
        patterns: a geometric pattern, tiles""",
    "documents": """
        printed pages: a page of printed text, a scanned document, a newspaper
        forms and receipts: a form, a receipt, an invoice, a ticket
        handwriting: handwritten notes, a whiteboard
        letters and digits: a handwritten digit, a single letter
        ID cards: an identity card
        charts: a chart, a table of numbers
        diagrams: a diagram, a floor plan, a technical drawing
        maps: a map
        slides: a presentation slide
        posters: a poster, a book cover, a meme
        barcodes: a barcode, a QR code
        sheet music
        screenshots: a screenshot of a website, a screenshot of a phone, a screenshot of a program
        code: a screenshot of source code, a terminal window""",
    "medical images": """
        X-rays: an X-ray, a chest X-ray, a mammogram
        CT and MRI scans: a CT scan, an MRI scan
        ultrasound: an ultrasound scan
        tissue slides: a histology slide
        retinas: a fundus photograph of a retina
        skin: a dermoscopy image of a skin lesion
        endoscopy: an endoscopy image""",
    "scientific images": """
        microscopy: cells under a microscope, an electron micrograph
        satellite images: a satellite image
        aerial views: an aerial photograph
        space: a galaxy, a planet
        thermal images: a thermal image
        spectrograms: a spectrogram
        masks: a segmentation mask, a depth map""",
}


class Word(NamedTuple):
    phrase: str
    name: str
    theme: str


def _words() -> list[Word]:
    words = []
    for theme, lines in _THEMES.items():
        for line in lines.strip().splitlines():
            name, _, phrases = line.strip().partition(": ")
            words += [Word(it, name, theme) for it in (phrases or name).split(", ")]
    return words


WORDS = _words()
