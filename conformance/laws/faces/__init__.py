"""Each object in a reply is whole, agrees with itself, and links to what it says.

These laws look at replies that the others ask for. Only a link unlike GitHub's costs requests.
"""
