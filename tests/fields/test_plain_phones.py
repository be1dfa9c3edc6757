import random

import phonenumbers

from steward.fields import phone


def spellings(region, rng):
    for kind in (phonenumbers.PhoneNumberType.FIXED_LINE, phonenumbers.PhoneNumberType.MOBILE):
        if example := phonenumbers.example_number_for_type(region, kind):
            digits = phonenumbers.national_significant_number(example)
            for _ in range(8):
                at = rng.randrange(len(digits))
                varied = digits[:at] + str(rng.randrange(100)) + digits[at + rng.choice((1, 2)) :]
                yield from (
                    varied,
                    f"0{varied}",
                    f"+{example.country_code} {varied}",
                    f"{example.country_code}{varied}",
                )


def test_the_short_cut_never_disagrees_with_the_parser():
    rng, taken = random.Random(0), 0
    for region in sorted(phonenumbers.SUPPORTED_REGIONS):
        for number in spellings(region, rng):
            if quick := phone._plainly_valid(number, region):
                taken += 1
                assert quick == phone._e164(number, region), (number, region)
    assert taken > 1000
