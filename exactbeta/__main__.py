from exactbeta.cli import main

main()
