broad:
  Serve the shop's customers: [advise, stock, order, returns, repair, troubleshoot, tradein]
  Help people with all things gadget: [advise, stock, order, returns, repair, troubleshoot, tradein]
  Help people buy: [advise, stock, order]
  Take care of after-sales problems: [returns, repair, troubleshoot]
  Get faulty kit working again: [repair, troubleshoot]
activities:
  advise:
    duties: [Recommend products that suit the customer's needs, Buying advice, Help shoppers pick the right gadget, Steer people to the best one for their money]
    reports: [Suggested two student laptops under £600, Recommended an OLED television for gaming]
  stock:
    duties: [Check product availability in stores, Stock checks, See if we've got one on the shelf, Tell people which branch has it in]
    reports: [Found three Switch consoles in Leeds, Told a customer the camera is due back on the 14th]
  order:
    duties: [Place orders for customers, Order taking, Ring up the sale, Put purchases through]
    reports: [Ordered Sony headphones for home delivery, Sold two memory cards for collection in York]
  returns:
    duties: [Arrange returns of unwanted products, Handle returns, Take things back when people change their minds, Help buyers send back what doesn't suit]
    reports: [Issued a return label for an unopened soundbar, Arranged to collect a monitor that was too large]
  repair:
    duties: [Book repairs for faulty devices, Warranty repairs, Send broken kit off to be mended, Get dead gadgets into the workshop]
    reports: [Booked a laptop hinge repair under warranty, Arranged a screen replacement for a Galaxy Tab]
  troubleshoot:
    duties: [Guide customers through setup and troubleshooting, Tech support, Talk people through it when gear plays up, Help get the new toy up and running]
    reports: [Explained how to get a printer back on Wi-Fi, Gave the steps to reset a pair of earbuds]
  tradein:
    duties: [Quote trade-in values for used devices, Trade-in quotes, Say what we'd pay for their old phone, Put a price on part-exchanges]
    reports: [Quoted £190 for an iPhone 13, Valued a used PS4 at £55]
conversations:
  - |
    request[advise]: My daughter starts uni in September and needs a light laptop, £600 tops. What would you get?
    call: search_catalogue {"category": "laptops", "max_price": 600, "sort": "weight"}
    delivers: The Acer Swift Go at £579 is the lightest. The IdeaPad Slim 5 at £529 has a longer battery life.
  - |
    request[advise]: oled or qled for a PS5 in a dark room? 55 inch
    call: search_catalogue {"category": "televisions", "size": 55, "features": ["120Hz"]}
    delivers: OLED, for its deeper blacks. The LG C4 does 120Hz on all four inputs.
  - |
    request[stock]: Got any Switch OLEDs in the Leeds shop today?
    call: check_stock {"product": "Switch OLED", "store": "Leeds"}
    delivers: Yes, Leeds has three, all white.
  - |
    request[stock]: when's the Canon R50 coming back in
    call: check_stock {"product": "Canon R50"}
    delivers: Every branch is sold out, with more expected on the 14th.
  - |
    request[order]: I'll take the Sony XM5s in black. Saved card, home address.
    call: place_order {"item": "Sony WH-1000XM5 black", "payment": "saved card", "deliver": "home"}
    delivers: Order E-20418 is placed for £279 and arrives tomorrow.
  - |
    request[order]: two 128GB SanDisk cards please, I'll pick up in York
    call: place_order {"item": "SanDisk 128GB", "quantity": 2, "collect": "York"}
    delivers: That is £31.98. They will be ready in York from 2pm.
  - |
    request[returns]: Got a soundbar for my birthday and already have one. Still sealed, order E-19877. Can it go back?
    call: create_return {"order": "E-19877", "reason": "unwanted"}
    delivers: Yes. I have emailed a prepaid label, and the refund follows once it reaches us.
  - |
    request[returns]: the 34" monitor on E-20102 won't fit my desk, I don't want to keep it
    call: create_return {"order": "E-20102", "reason": "too large"}
    delivers: Your return is set up, and we will collect it on Monday.
  - |
    request[repair]: Hinge has snapped on the HP I bought from you eight months ago
    call: book_repair {"device": "HP laptop", "fault": "broken hinge", "warranty": true}
    delivers: It is booked in under warranty as RP-661. Drop it at any branch.
  - |
    request[repair]: toddler smashed the screen on my Galaxy Tab S9, can you fit a new one? happy to pay
    call: book_repair {"device": "Galaxy Tab S9", "fault": "cracked screen", "warranty": false}
    delivers: Booked as RP-668. It costs £149 and takes about five days.
  - |
    request[troubleshoot]: We changed router and now the Epson just says offline
    call: search_manuals {"query": "Epson reconnect Wi-Fi"}
    delivers: On the printer, open Wi-Fi Setup, run the wizard and choose the new network.
  - |
    request[troubleshoot]: only the left one of my JBL buds will pair, anything I can try?
    call: search_manuals {"query": "JBL earbuds one side not pairing"}
    delivers: Forget them on your phone, hold the case button for ten seconds with both inside, then pair again.
  - |
    request[tradein]: What would you give me for an iPhone 13, 128GB, no scratches?
    call: get_trade_in_value {"device": "iPhone 13 128GB", "condition": "excellent"}
    delivers: £190, subject to a check in store.
  - |
    request[tradein]: is my old PS4 worth anything towards a new console
    call: get_trade_in_value {"device": "PS4", "condition": "working"}
    delivers: It is worth £55 with a working controller.
