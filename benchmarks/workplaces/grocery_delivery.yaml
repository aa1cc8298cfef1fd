broad:
  Look after our shoppers: [basket, slot, track, credit, product, swaps, voucher]
  Make the weekly shop painless: [basket, slot, track, credit, product, swaps, voucher]
  Handle questions about delivery times: [slot, track]
  Help people choose their food: [basket, product, swaps]
  Sort out credits and discounts: [credit, voucher]
activities:
  basket:
    duties: [Add and remove items on grocery orders, Basket edits, Pop forgotten bits in the trolley, Tweak the shopping before it's packed]
    reports: [Added eggs and butter to Saturday's order, Cut an order from ten bunches of bananas to one]
  slot:
    duties: [Book and change delivery slots, Slot bookings, Find a time when they'll be home, Move the drop-off to another day]
    reports: [Booked Thursday from 7 to 8pm, Moved order G-5521 to Sunday morning]
  track:
    duties: [Tell customers when their delivery will arrive, Driver ETAs, Find out where the van has got to, Say how far off the shopping is]
    reports: [Told a customer that the van was two stops away, Gave a revised arrival of 11:25 for G-6013]
  credit:
    duties: [Refund missing or spoiled groceries, Item refunds, Give money back for food that's gone off, Make it right when bags turn up short]
    reports: [Refunded £3.20 for mouldy raspberries, Paid back £7.50 for salmon that never arrived]
  product:
    duties: [Answer questions about ingredients and allergens, Product information, Tell shoppers what's in their food, Read the label for anyone who asks]
    reports: [Confirmed that the green pesto contains cashews, Gave the sugar content of the own-brand granola]
  swaps:
    duties: [Record customers' substitution preferences, Substitution choices, Note what to send if we run out, Let shoppers pick a second best]
    reports: [Set soya as the fallback for oat milk, Turned off substitutes for baby formula]
  voucher:
    duties: [Apply vouchers and promotional codes, Redeem coupons, Knock the discount off the bill, Help people cash in their money-off offers]
    reports: [Applied FRESH15 for a £15 saving, Used a £5 loyalty voucher on Friday's order]
conversations:
  - |
    request[basket]: forgot eggs! can you put a dozen on Saturday's order, and some salted butter
    call: edit_basket {"order": "Saturday", "add": ["12 eggs", "salted butter"]}
    delivers: Both added. Your total is now £68.40.
  - |
    request[basket]: I seem to have ordered 10 bunches of bananas on G-5490. I meant one.
    call: edit_basket {"order": "G-5490", "set": {"bananas, bunch": 1}}
    delivers: Changed to one bunch, which takes £8.10 off.
  - |
    request[slot]: Could you come Thursday after work, 7ish?
    call: reserve_slot {"day": "Thursday", "window": "19:00-20:00"}
    delivers: Thursday from 7 to 8pm is yours.
  - |
    request[slot]: we're away Saturday now, make G-5521 Sunday morning instead
    call: reserve_slot {"order": "G-5521", "day": "Sunday", "window": "09:00-10:00"}
    delivers: It will now come on Sunday between 9 and 10.
  - |
    request[track]: have I got time for the school run before my shopping gets here? G-5988
    call: locate_van {"order": "G-5988"}
    delivers: Probably not. The driver is two stops away, about ten minutes.
  - |
    request[track]: G-6013 was due by 11 and there's no sign of it
    call: locate_van {"order": "G-6013"}
    delivers: Sorry, the van was held up by roadworks. It should reach you at 11:25.
  - |
    request[credit]: The raspberries that came this morning are already furry.
    call: refund_item {"item": "raspberries", "reason": "spoiled"}
    delivers: Sorry about that. I have refunded the £3.20.
  - |
    request[credit]: paid for salmon on G-5870 but it's not in any of the bags
    call: refund_item {"order": "G-5870", "item": "salmon fillets", "reason": "missing"}
    delivers: £7.50 is going back to your card for the salmon.
  - |
    request[product]: My son has a nut allergy. Is your green pesto OK for him?
    call: get_product_label {"product": "green pesto"}
    delivers: No. The label lists cashews and pine nuts.
  - |
    request[product]: how much sugar in the own brand granola
    call: get_product_label {"product": "own-brand granola"}
    delivers: 14g per 100g, or about 6g in a serving.
  - |
    request[swaps]: if you're out of oat milk send soya, never dairy
    call: set_substitution {"item": "oat milk", "allow": ["soya milk"]}
    delivers: Saved. Soya is the only alternative the pickers will use.
  - |
    request[swaps]: Please don't ever replace the Aptamil with another brand, I'd rather go without.
    call: set_substitution {"item": "Aptamil formula", "allow": []}
    delivers: Substitutes are now off for that formula on all your orders.
  - |
    request[voucher]: I checked out without putting in FRESH15, is it too late?
    call: apply_voucher {"code": "FRESH15"}
    delivers: Not at all. It is applied and saves you £15.
  - |
    request[voucher]: use my £5 loyalty reward on Friday's shop
    call: apply_voucher {"code": "LOYALTY5", "order": "Friday"}
    delivers: Done. Friday's total drops to £52.15.
