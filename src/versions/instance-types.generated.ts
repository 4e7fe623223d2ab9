// Written by tools/instance-types.ts, from the reference of aws/karpenter-provider-aws (Apache-2.0). Do not edit.
// A family: name, architecture, category, generation, maker of the CPU, and maker and name of any accelerator.
// Below it, each size: name, vCPUs, MiB of memory, pod slots, and what else it has.
export const INSTANCE_TABLE: string = `
a1 arm64 a 1 aws
 medium 1 2048 8
 large 2 4096 29
 xlarge 4 8192 58
 2xlarge 8 16384 58
 4xlarge 16 32768 234
 metal 16 32768 234 metal
c1 amd64 c 1 intel
 medium 2 1740 12 xen
 xlarge 8 7168 58 xen
c3 amd64 c 3 intel
 large 2 3840 29 xen
 xlarge 4 7680 58 xen
 2xlarge 8 15360 58 xen
 4xlarge 16 30720 234 xen
 8xlarge 32 61440 234 xen
c4 amd64 c 4 intel
 large 2 3840 29 xen
 xlarge 4 7680 58 xen
 2xlarge 8 15360 58 xen
 4xlarge 16 30720 234 xen
 8xlarge 36 61440 234 xen
c5 amd64 c 5 intel
 large 2 4096 29
 xlarge 4 8192 58
 2xlarge 8 16384 58
 4xlarge 16 32768 234
 9xlarge 36 73728 234
 12xlarge 48 98304 234
 18xlarge 72 147456 737
 24xlarge 96 196608 737
 metal 96 196608 737 metal
c5a amd64 c 5 amd
 large 2 4096 29
 xlarge 4 8192 58
 2xlarge 8 16384 58
 4xlarge 16 32768 234
 8xlarge 32 65536 234
 12xlarge 48 98304 234
 16xlarge 64 131072 737
 24xlarge 96 196608 737
c5ad amd64 c 5 amd
 large 2 4096 29 nvme=75
 xlarge 4 8192 58 nvme=150
 2xlarge 8 16384 58 nvme=300
 4xlarge 16 32768 234 nvme=600
 8xlarge 32 65536 234 nvme=1200
 12xlarge 48 98304 234 nvme=1800
 16xlarge 64 131072 737 nvme=2400
 24xlarge 96 196608 737 nvme=3800
c5d amd64 c 5 intel
 large 2 4096 29 nvme=50
 xlarge 4 8192 58 nvme=100
 2xlarge 8 16384 58 nvme=200
 4xlarge 16 32768 234 nvme=400
 9xlarge 36 73728 234 nvme=900
 12xlarge 48 98304 234 nvme=1800
 18xlarge 72 147456 737 nvme=1800
 24xlarge 96 196608 737 nvme=3600
 metal 96 196608 737 metal nvme=3600
c5n amd64 c 5 intel
 large 2 5376 29
 xlarge 4 10752 58
 2xlarge 8 21504 58
 4xlarge 16 43008 234
 9xlarge 36 98304 234 efa
 18xlarge 72 196608 737 efa
 metal 72 196608 737 metal efa
c6a amd64 c 6 amd
 large 2 4096 29
 xlarge 4 8192 58
 2xlarge 8 16384 58
 4xlarge 16 32768 234
 8xlarge 32 65536 234
 12xlarge 48 98304 234
 16xlarge 64 131072 737
 24xlarge 96 196608 737
 32xlarge 128 262144 737
 48xlarge 192 393216 737 efa
 metal 192 393216 737 metal efa
c6g arm64 c 6 aws
 medium 1 2048 8
 large 2 4096 29
 xlarge 4 8192 58
 2xlarge 8 16384 58
 4xlarge 16 32768 234
 8xlarge 32 65536 234
 12xlarge 48 98304 234
 16xlarge 64 131072 737
 metal 64 131072 737 metal
c6gd arm64 c 6 aws
 medium 1 2048 8 nvme=59
 large 2 4096 29 nvme=118
 xlarge 4 8192 58 nvme=237
 2xlarge 8 16384 58 nvme=474
 4xlarge 16 32768 234 nvme=950
 8xlarge 32 65536 234 nvme=1900
 12xlarge 48 98304 234 nvme=2850
 16xlarge 64 131072 737 nvme=3800
 metal 64 131072 737 metal nvme=3800
c6gn arm64 c 6 aws
 medium 1 2048 8
 large 2 4096 29
 xlarge 4 8192 58
 2xlarge 8 16384 58
 4xlarge 16 32768 234
 8xlarge 32 65536 234
 12xlarge 48 98304 234
 16xlarge 64 131072 737 efa
c6i amd64 c 6 intel
 large 2 4096 29
 xlarge 4 8192 58
 2xlarge 8 16384 58
 4xlarge 16 32768 234
 8xlarge 32 65536 234
 12xlarge 48 98304 234
 16xlarge 64 131072 737
 24xlarge 96 196608 737
 32xlarge 128 262144 737 efa
 metal 128 262144 737 metal efa
c6id amd64 c 6 intel
 large 2 4096 29 nvme=118
 xlarge 4 8192 58 nvme=237
 2xlarge 8 16384 58 nvme=474
 4xlarge 16 32768 234 nvme=950
 8xlarge 32 65536 234 nvme=1900
 12xlarge 48 98304 234 nvme=2850
 16xlarge 64 131072 737 nvme=3800
 24xlarge 96 196608 737 nvme=5700
 32xlarge 128 262144 737 efa nvme=7600
 metal 128 262144 737 metal efa nvme=7600
c6in amd64 c 6 intel
 large 2 4096 29
 xlarge 4 8192 58
 2xlarge 8 16384 58
 4xlarge 16 32768 234
 8xlarge 32 65536 234
 12xlarge 48 98304 234
 16xlarge 64 131072 737
 24xlarge 96 196608 737
 32xlarge 128 262144 394 efa
 metal 128 262144 394 metal efa
c7a amd64 c 7 amd
 medium 1 2048 8
 large 2 4096 29
 xlarge 4 8192 58
 2xlarge 8 16384 58
 4xlarge 16 32768 234
 8xlarge 32 65536 234
 12xlarge 48 98304 234
 16xlarge 64 131072 737
 24xlarge 96 196608 737
 32xlarge 128 262144 737
 48xlarge 192 393216 737 efa
 metal-48xl 192 393216 737 metal efa
c7g arm64 c 7 aws
 medium 1 2048 8
 large 2 4096 29
 xlarge 4 8192 58
 2xlarge 8 16384 58
 4xlarge 16 32768 234
 8xlarge 32 65536 234
 12xlarge 48 98304 234
 16xlarge 64 131072 737 efa
 metal 64 131072 737 metal efa
c7gd arm64 c 7 aws
 medium 1 2048 8 nvme=59
 large 2 4096 29 nvme=118
 xlarge 4 8192 58 nvme=237
 2xlarge 8 16384 58 nvme=474
 4xlarge 16 32768 234 nvme=950
 8xlarge 32 65536 234 nvme=1900
 12xlarge 48 98304 234 nvme=2850
 16xlarge 64 131072 737 efa nvme=3800
 metal 64 131072 737 metal efa nvme=3800
c7gn arm64 c 7 aws
 medium 1 2048 8
 large 2 4096 29
 xlarge 4 8192 58
 2xlarge 8 16384 58
 4xlarge 16 32768 234
 8xlarge 32 65536 234
 12xlarge 48 98304 234
 16xlarge 64 131072 737 efa
 metal 64 131072 737 metal efa
c7i amd64 c 7 intel
 large 2 4096 29
 xlarge 4 8192 58
 2xlarge 8 16384 58
 4xlarge 16 32768 234
 8xlarge 32 65536 234
 12xlarge 48 98304 234
 16xlarge 64 131072 737
 24xlarge 96 196608 737
 metal-24xl 96 196608 737 metal
 48xlarge 192 393216 737 efa
 metal-48xl 192 393216 737 metal efa
c7i-flex amd64 c 7 intel
 large 2 4096 29
 xlarge 4 8192 58
 2xlarge 8 16384 58
 4xlarge 16 32768 234
 8xlarge 32 65536 234
 12xlarge 48 98304 234
 16xlarge 64 131072 737
c8a amd64 c 8 amd
 medium 1 2048 8
 large 2 4096 59
 xlarge 4 8192 78
 2xlarge 8 16384 158
 4xlarge 16 32768 314
 8xlarge 32 65536 392
 12xlarge 48 98304 758
 16xlarge 64 131072 1010
 24xlarge 96 196608 1010
 metal-24xl 96 196608 1010 metal
 48xlarge 192 393216 1514 efa
 metal-48xl 192 393216 1514 metal efa
c8g arm64 c 8 aws
 medium 1 2048 8
 large 2 4096 29
 xlarge 4 8192 58
 2xlarge 8 16384 58
 4xlarge 16 32768 234
 8xlarge 32 65536 234
 12xlarge 48 98304 234
 16xlarge 64 131072 737
 24xlarge 96 196608 737 efa
 metal-24xl 96 196608 737 metal efa
 48xlarge 192 393216 737 efa
 metal-48xl 192 393216 737 metal efa
c8gb arm64 c 8 aws
 medium 1 2048 8
 large 2 4096 29
 xlarge 4 8192 58
 2xlarge 8 16384 58
 4xlarge 16 32768 234
 8xlarge 32 65536 292
 12xlarge 48 98304 350
 16xlarge 64 131072 786 efa
 24xlarge 96 196608 1178 efa
 metal-24xl 96 196608 1178 metal efa
 48xlarge 192 393216 590 efa
 metal-48xl 192 393216 590 metal efa
c8gd arm64 c 8 aws
 medium 1 2048 8 nvme=59
 large 2 4096 29 nvme=118
 xlarge 4 8192 58 nvme=237
 2xlarge 8 16384 58 nvme=474
 4xlarge 16 32768 234 nvme=950
 8xlarge 32 65536 234 nvme=1900
 12xlarge 48 98304 234 nvme=2850
 16xlarge 64 131072 737 nvme=3800
 24xlarge 96 196608 737 efa nvme=5700
 metal-24xl 96 196608 737 metal efa nvme=5700
 48xlarge 192 393216 737 efa nvme=11400
 metal-48xl 192 393216 737 metal efa nvme=11400
c8gn arm64 c 8 aws
 medium 1 2048 8
 large 2 4096 29
 xlarge 4 8192 58
 2xlarge 8 16384 58
 4xlarge 16 32768 234
 8xlarge 32 65536 292
 12xlarge 48 98304 350
 16xlarge 64 131072 786 efa
 24xlarge 96 196608 1178 efa
 metal-24xl 96 196608 1178 metal efa
 48xlarge 192 393216 590 efa
 metal-48xl 192 393216 590 metal efa
c8i amd64 c 8 intel
 large 2 4096 59
 xlarge 4 8192 118
 2xlarge 8 16384 118
 4xlarge 16 32768 394
 8xlarge 32 65536 492
 12xlarge 48 98304 590
 16xlarge 64 131072 1010
 24xlarge 96 196608 1010
 32xlarge 128 262144 1514
 48xlarge 192 393216 1514 efa
 metal-48xl 192 393216 1514 metal efa
 96xlarge 384 786432 1514 efa
 metal-96xl 384 786432 1514 metal efa
c8i-flex amd64 c 8 intel
 large 2 4096 59
 xlarge 4 8192 118
 2xlarge 8 16384 118
 4xlarge 16 32768 394
 8xlarge 32 65536 492
 12xlarge 48 98304 590
 16xlarge 64 131072 1010
c8ib amd64 c 8 intel
 large 2 4096 78
 xlarge 4 8192 118
 2xlarge 8 16384 118
 4xlarge 16 32768 394
 8xlarge 32 65536 394
 12xlarge 48 98304 590
 16xlarge 64 131072 1010
 24xlarge 96 196608 1010
 32xlarge 128 262144 1010
 48xlarge 192 393216 1514 efa
 metal-48xl 192 393216 1514 metal efa
 96xlarge 384 786432 758 efa
 metal-96xl 384 786432 758 metal efa
c8id amd64 c 8 intel
 large 2 4096 59 nvme=118
 xlarge 4 8192 118 nvme=237
 2xlarge 8 16384 118 nvme=474
 4xlarge 16 32768 394 nvme=950
 8xlarge 32 65536 492 nvme=1900
 12xlarge 48 98304 590 nvme=2850
 16xlarge 64 131072 1010 nvme=3800
 24xlarge 96 196608 1010 nvme=5700
 32xlarge 128 262144 1514 nvme=7600
 48xlarge 192 393216 1514 efa nvme=11400
 metal-48xl 192 393216 1514 metal efa nvme=11400
 96xlarge 384 786432 1514 efa nvme=22800
 metal-96xl 384 786432 1514 metal efa nvme=22800
c8in amd64 c 8 intel
 large 2 4096 78
 xlarge 4 8192 118
 2xlarge 8 16384 118
 4xlarge 16 32768 394
 8xlarge 32 65536 394
 12xlarge 48 98304 590
 16xlarge 64 131072 1010
 24xlarge 96 196608 1010
 32xlarge 128 262144 1010
 48xlarge 192 393216 1514 efa
 metal-48xl 192 393216 1514 metal efa
 96xlarge 384 786432 758 efa
 metal-96xl 384 786432 758 metal efa
c8ine amd64 c 8 intel
 large 2 4096 78
 xlarge 4 8192 118
 2xlarge 8 16384 118
 4xlarge 16 32768 394
 8xlarge 32 65536 394
 12xlarge 48 98304 590
c9g arm64 c 9 aws
 medium 1 2048 40
 large 2 4096 59
 xlarge 4 8192 118
 2xlarge 8 16384 118
 4xlarge 16 32768 394
 8xlarge 32 65536 492
 12xlarge 48 98304 590
 16xlarge 64 131072 1010
 24xlarge 96 196608 1514
 48xlarge 192 393216 1514 efa
 metal-48xl 192 393216 1514 metal efa
c9gd arm64 c 9 aws
 medium 1 2048 40 nvme=59
 large 2 4096 59 nvme=118
 xlarge 4 8192 118 nvme=237
 2xlarge 8 16384 118 nvme=474
 4xlarge 16 32768 394 nvme=950
 8xlarge 32 65536 492 nvme=1900
 12xlarge 48 98304 590 nvme=2850
 16xlarge 64 131072 1010 nvme=3800
 24xlarge 96 196608 1514 nvme=5700
 48xlarge 192 393216 1514 efa nvme=11400
 metal-48xl 192 393216 1514 metal efa nvme=11400
d2 amd64 d 2 intel
 xlarge 4 31232 58 xen
 2xlarge 8 62464 58 xen
 4xlarge 16 124928 234 xen
 8xlarge 36 249856 234 xen
d3 amd64 d 3 intel
 xlarge 4 32768 10 nvme=5940
 2xlarge 8 65536 18 nvme=11880
 4xlarge 16 131072 38 nvme=23760
 8xlarge 32 262144 59 nvme=47520
d3en amd64 d 3 intel
 xlarge 4 16384 10 nvme=27960
 2xlarge 8 32768 18 nvme=55920
 4xlarge 16 65536 38 nvme=111840
 6xlarge 24 98304 58 nvme=167760
 8xlarge 32 131072 78 nvme=223680
 12xlarge 48 196608 89 nvme=335520
dl2q amd64 dl 2 intel qualcomm qualcomm-ai100
 24xlarge 96 786432 737 efa chips=8
f2 amd64 f 2 amd
 6xlarge 24 262144 234 nvme=940
 12xlarge 48 524288 234 nvme=1880
 48xlarge 192 2097152 737 efa nvme=7520
g4ad amd64 g 4 amd amd radeon-pro-v520
 xlarge 4 16384 8 nvme=150 chips=1
 2xlarge 8 32768 8 nvme=300 chips=1
 4xlarge 16 65536 29 nvme=600 chips=1
 8xlarge 32 131072 58 nvme=1200 chips=2
 16xlarge 64 262144 234 nvme=2400 chips=4
g4dn amd64 g 4 intel nvidia t4
 xlarge 4 16384 29 nvme=125 chips=1
 2xlarge 8 32768 29 nvme=225 chips=1
 4xlarge 16 65536 29 nvme=225 chips=1
 8xlarge 32 131072 58 efa nvme=900 chips=1
 12xlarge 48 196608 234 efa nvme=900 chips=4
 16xlarge 64 262144 58 efa nvme=900 chips=1
 metal 96 393216 737 metal efa nvme=1800 chips=8
g5 amd64 g 5 amd nvidia a10g
 xlarge 4 16384 58 nvme=250 chips=1
 2xlarge 8 32768 58 nvme=450 chips=1
 4xlarge 16 65536 234 nvme=600 chips=1
 8xlarge 32 131072 234 efa nvme=900 chips=1
 12xlarge 48 196608 737 efa nvme=3800 chips=4
 16xlarge 64 262144 234 efa nvme=1900 chips=1
 24xlarge 96 393216 737 efa nvme=3800 chips=4
 48xlarge 192 786432 345 efa nvme=7600 chips=8
g5g arm64 g 5 aws nvidia t4g
 xlarge 4 8192 58 chips=1
 2xlarge 8 16384 58 chips=1
 4xlarge 16 32768 234 chips=1
 8xlarge 32 65536 234 chips=1
 16xlarge 64 131072 737 chips=2
 metal 64 131072 737 metal chips=2
g6 amd64 g 6 amd nvidia l4
 xlarge 4 16384 58 nvme=250 chips=1
 2xlarge 8 32768 58 nvme=450 chips=1
 4xlarge 16 65536 234 nvme=600 chips=1
 8xlarge 32 131072 234 efa nvme=900 chips=1
 12xlarge 48 196608 234 efa nvme=3760 chips=4
 16xlarge 64 262144 737 efa nvme=1880 chips=1
 24xlarge 96 393216 737 efa nvme=3760 chips=4
 48xlarge 192 786432 737 efa nvme=7520 chips=8
g6e amd64 g 6 amd nvidia l40s
 xlarge 4 32768 58 nvme=250 chips=1
 2xlarge 8 65536 58 nvme=450 chips=1
 4xlarge 16 131072 234 nvme=600 chips=1
 8xlarge 32 262144 234 efa nvme=900 chips=1
 12xlarge 48 393216 292 efa nvme=3800 chips=4
 16xlarge 64 524288 737 efa nvme=1900 chips=1
 24xlarge 96 786432 492 efa nvme=3800 chips=4
 48xlarge 192 1572864 492 efa nvme=7600 chips=8
g6f amd64 g 6 amd nvidia l4
 large 2 8192 20 nvme=100 chips=0
 xlarge 4 16384 58 nvme=100 chips=0
 2xlarge 8 32768 58 nvme=200 chips=0
 4xlarge 16 65536 234 nvme=450 chips=0
g7 amd64 g 7 intel nvidia rtx-pro-4500
 2xlarge 8 32768 254 nvme=440 chips=1
 4xlarge 16 65536 506 nvme=875 chips=1
 8xlarge 32 131072 632 efa nvme=930 chips=1
 12xlarge 48 196608 758 efa nvme=1900 chips=2
 24xlarge 96 393216 1514 efa nvme=3800 chips=4
 48xlarge 192 786432 758 efa nvme=7600 chips=8
g7e amd64 g 7 intel nvidia rtx-pro-server-6000
 2xlarge 8 65536 254 nvme=1900 chips=1
 4xlarge 16 131072 506 nvme=1900 chips=1
 8xlarge 32 262144 506 efa nvme=1900 chips=1
 12xlarge 48 524288 632 efa nvme=3800 chips=2
 24xlarge 96 1048576 632 efa nvme=7600 chips=4
 48xlarge 192 2097152 632 efa nvme=15200 chips=8
gr6 amd64 gr 6 amd nvidia l4
 4xlarge 16 131072 234 nvme=600 chips=1
 8xlarge 32 262144 234 efa nvme=900 chips=1
gr6f amd64 gr 6 amd nvidia l4
 4xlarge 16 131072 234 nvme=450 chips=0
h1 amd64 h 1 intel
 2xlarge 8 32768 58 xen
 4xlarge 16 65536 234 xen
 8xlarge 32 131072 234 xen
 16xlarge 64 262144 394 xen
hpc6a amd64 hpc 6 amd
 48xlarge 96 393216 100 efa
hpc6id amd64 hpc 6 intel
 32xlarge 64 1048576 51 efa nvme=15200
hpc7a amd64 hpc 7 amd
 12xlarge 24 786432 100 efa
 24xlarge 48 786432 100 efa
 48xlarge 96 786432 100 efa
 96xlarge 192 786432 100 efa
hpc7g arm64 hpc 7 aws
 4xlarge 16 131072 198 efa
 8xlarge 32 131072 198 efa
 16xlarge 64 131072 198 efa
hpc8a amd64 hpc 8 amd
 96xlarge 192 786432 100 efa
i2 amd64 i 2 intel
 xlarge 4 31232 58 xen
 2xlarge 8 62464 58 xen
 4xlarge 16 124928 234 xen
 8xlarge 32 249856 234 xen
i3 amd64 i 3 intel
 large 2 15616 29 xen nvme=475
 xlarge 4 31232 58 xen nvme=950
 2xlarge 8 62464 58 xen nvme=1900
 4xlarge 16 124928 234 xen nvme=3800
 8xlarge 32 249856 234 xen nvme=7600
 16xlarge 64 499712 737 xen nvme=15200
i3en amd64 i 3 intel
 large 2 16384 29 nvme=1250
 xlarge 4 32768 58 nvme=2500
 2xlarge 8 65536 58 nvme=5000
 3xlarge 12 98304 58 nvme=7500
 6xlarge 24 196608 234 nvme=15000
 12xlarge 48 393216 234 efa nvme=30000
 24xlarge 96 786432 737 efa nvme=60000
 metal 96 786432 737 metal efa nvme=60000
i4g arm64 i 4 aws
 large 2 16384 29 nvme=468
 xlarge 4 32768 58 nvme=937
 2xlarge 8 65536 58 nvme=1875
 4xlarge 16 131072 234 nvme=3750
 8xlarge 32 262144 234 nvme=7500
 16xlarge 64 524288 737 efa nvme=15000
i4i amd64 i 4 intel
 large 2 16384 29 nvme=468
 xlarge 4 32768 58 nvme=937
 2xlarge 8 65536 58 nvme=1875
 4xlarge 16 131072 234 nvme=3750
 8xlarge 32 262144 234 nvme=7500
 12xlarge 48 393216 234 nvme=11250
 16xlarge 64 524288 737 nvme=15000
 24xlarge 96 786432 437 nvme=22500
 32xlarge 128 1048576 737 efa nvme=30000
 metal 128 1048576 737 metal efa nvme=30000
i7i amd64 i 7 intel
 large 2 16384 29 nvme=468
 xlarge 4 32768 58 nvme=937
 2xlarge 8 65536 58 nvme=1875
 4xlarge 16 131072 234 nvme=3750
 8xlarge 32 262144 234 nvme=7500
 12xlarge 48 393216 234 nvme=11250
 16xlarge 64 524288 737 nvme=15000
 24xlarge 96 786432 737 efa nvme=22500
 metal-24xl 96 786432 737 metal nvme=22500
 48xlarge 192 1572864 737 efa nvme=45000
 metal-48xl 192 1572864 737 metal efa nvme=45000
i7ie amd64 i 7 intel
 large 2 16384 29 nvme=1250
 xlarge 4 32768 58 nvme=2500
 2xlarge 8 65536 58 nvme=5000
 3xlarge 12 98304 58 nvme=7500
 6xlarge 24 196608 234 nvme=15000
 12xlarge 48 393216 394 nvme=30000
 18xlarge 72 589824 737 nvme=45000
 24xlarge 96 786432 737 nvme=60000
 metal-24xl 96 786432 737 metal nvme=60000
 48xlarge 192 1572864 737 efa nvme=120000
 metal-48xl 192 1572864 737 metal efa nvme=120000
i8g arm64 i 8 aws
 large 2 16384 29 nvme=468
 xlarge 4 32768 58 nvme=937
 2xlarge 8 65536 58 nvme=1875
 4xlarge 16 131072 234 nvme=3750
 8xlarge 32 262144 234 nvme=7500
 12xlarge 48 393216 234 nvme=11250
 16xlarge 64 524288 737 nvme=15000
 24xlarge 96 786432 737 nvme=22500
 metal-24xl 96 786432 737 metal nvme=22500
 48xlarge 192 1572864 737 efa nvme=45000
 metal-48xl 192 1572864 737 metal efa nvme=45000
i8ge arm64 i 8 aws
 large 2 16384 29 nvme=1250
 xlarge 4 32768 58 nvme=2500
 2xlarge 8 65536 58 nvme=5000
 3xlarge 12 98304 176 nvme=7500
 6xlarge 24 196608 292 nvme=15000
 12xlarge 48 393216 350 nvme=30000
 18xlarge 72 589824 786 nvme=45000
 24xlarge 96 786432 786 nvme=60000
 metal-24xl 96 786432 786 metal nvme=60000
 48xlarge 192 1572864 1178 efa nvme=120000
 metal-48xl 192 1572864 1178 metal efa nvme=120000
im4gn arm64 im 4 aws
 large 2 8192 29 nvme=937
 xlarge 4 16384 58 nvme=1875
 2xlarge 8 32768 58 nvme=3750
 4xlarge 16 65536 234 nvme=7500
 8xlarge 32 131072 234 nvme=15000
 16xlarge 64 262144 737 efa nvme=30000
inf1 amd64 inf 1 intel aws inferentia
 xlarge 4 8192 38 chips=1
 2xlarge 8 16384 38 chips=1
 6xlarge 24 49152 234 chips=4
 24xlarge 96 196608 321 efa chips=16
inf2 amd64 inf 2 amd aws inferentia2
 xlarge 4 16384 58 chips=1
 8xlarge 32 131072 234 chips=1
 24xlarge 96 393216 737 chips=6
 48xlarge 192 786432 737 chips=12
is4gen arm64 is 4 aws
 medium 1 6144 8 nvme=937
 large 2 12288 29 nvme=1875
 xlarge 4 24576 58 nvme=3750
 2xlarge 8 49152 58 nvme=7500
 4xlarge 16 98304 234 nvme=15000
 8xlarge 32 196608 234 nvme=30000
m1 amd64 m 1 intel
 small 1 1740 8 xen
 medium 1 3788 12 xen
 large 2 7680 29 xen
 xlarge 4 15360 58 xen
m2 amd64 m 2 intel
 xlarge 2 17510 58 xen
 2xlarge 4 35020 118 xen
 4xlarge 8 70041 234 xen
m3 amd64 m 3 intel
 medium 1 3840 12 xen
 large 2 7680 29 xen
 xlarge 4 15360 58 xen
 2xlarge 8 30720 118 xen
m4 amd64 m 4 intel
 large 2 8192 20 xen
 xlarge 4 16384 58 xen
 2xlarge 8 32768 58 xen
 4xlarge 16 65536 234 xen
 10xlarge 40 163840 234 xen
 16xlarge 64 262144 234 xen
m5 amd64 m 5 intel
 large 2 8192 29
 xlarge 4 16384 58
 2xlarge 8 32768 58
 4xlarge 16 65536 234
 8xlarge 32 131072 234
 12xlarge 48 196608 234
 16xlarge 64 262144 737
 24xlarge 96 393216 737
 metal 96 393216 737 metal
m5a amd64 m 5 amd
 large 2 8192 29
 xlarge 4 16384 58
 2xlarge 8 32768 58
 4xlarge 16 65536 234
 8xlarge 32 131072 234
 12xlarge 48 196608 234
 16xlarge 64 262144 737
 24xlarge 96 393216 737
m5ad amd64 m 5 amd
 large 2 8192 29 nvme=75
 xlarge 4 16384 58 nvme=150
 2xlarge 8 32768 58 nvme=300
 4xlarge 16 65536 234 nvme=600
 8xlarge 32 131072 234 nvme=1200
 12xlarge 48 196608 234 nvme=1800
 16xlarge 64 262144 737 nvme=2400
 24xlarge 96 393216 737 nvme=3600
m5d amd64 m 5 intel
 large 2 8192 29 nvme=75
 xlarge 4 16384 58 nvme=150
 2xlarge 8 32768 58 nvme=300
 4xlarge 16 65536 234 nvme=600
 8xlarge 32 131072 234 nvme=1200
 12xlarge 48 196608 234 nvme=1800
 16xlarge 64 262144 737 nvme=2400
 24xlarge 96 393216 737 nvme=3600
 metal 96 393216 737 metal nvme=3600
m5dn amd64 m 5 intel
 large 2 8192 29 nvme=75
 xlarge 4 16384 58 nvme=150
 2xlarge 8 32768 58 nvme=300
 4xlarge 16 65536 234 nvme=600
 8xlarge 32 131072 234 nvme=1200
 12xlarge 48 196608 234 nvme=1800
 16xlarge 64 262144 737 nvme=2400
 24xlarge 96 393216 737 efa nvme=3600
 metal 96 393216 737 metal efa nvme=3600
m5n amd64 m 5 intel
 large 2 8192 29
 xlarge 4 16384 58
 2xlarge 8 32768 58
 4xlarge 16 65536 234
 8xlarge 32 131072 234
 12xlarge 48 196608 234
 16xlarge 64 262144 737
 24xlarge 96 393216 737 efa
 metal 96 393216 737 metal efa
m5zn amd64 m 5 intel
 large 2 8192 29
 xlarge 4 16384 58
 2xlarge 8 32768 58
 3xlarge 12 49152 234
 6xlarge 24 98304 234
 12xlarge 48 196608 737 efa
 metal 48 196608 737 metal efa
m6a amd64 m 6 amd
 large 2 8192 29
 xlarge 4 16384 58
 2xlarge 8 32768 58
 4xlarge 16 65536 234
 8xlarge 32 131072 234
 12xlarge 48 196608 234
 16xlarge 64 262144 737
 24xlarge 96 393216 737
 32xlarge 128 524288 737
 48xlarge 192 786432 737 efa
 metal 192 786432 737 metal efa
m6g arm64 m 6 aws
 medium 1 4096 8
 large 2 8192 29
 xlarge 4 16384 58
 2xlarge 8 32768 58
 4xlarge 16 65536 234
 8xlarge 32 131072 234
 12xlarge 48 196608 234
 16xlarge 64 262144 737
 metal 64 262144 737 metal
m6gd arm64 m 6 aws
 medium 1 4096 8 nvme=59
 large 2 8192 29 nvme=118
 xlarge 4 16384 58 nvme=237
 2xlarge 8 32768 58 nvme=474
 4xlarge 16 65536 234 nvme=950
 8xlarge 32 131072 234 nvme=1900
 12xlarge 48 196608 234 nvme=2850
 16xlarge 64 262144 737 nvme=3800
 metal 64 262144 737 metal nvme=3800
m6i amd64 m 6 intel
 large 2 8192 29
 xlarge 4 16384 58
 2xlarge 8 32768 58
 4xlarge 16 65536 234
 8xlarge 32 131072 234
 12xlarge 48 196608 234
 16xlarge 64 262144 737
 24xlarge 96 393216 737
 32xlarge 128 524288 737 efa
 metal 128 524288 737 metal efa
m6id amd64 m 6 intel
 large 2 8192 29 nvme=118
 xlarge 4 16384 58 nvme=237
 2xlarge 8 32768 58 nvme=474
 4xlarge 16 65536 234 nvme=950
 8xlarge 32 131072 234 nvme=1900
 12xlarge 48 196608 234 nvme=2850
 16xlarge 64 262144 737 nvme=3800
 24xlarge 96 393216 737 nvme=5700
 32xlarge 128 524288 737 efa nvme=7600
 metal 128 524288 737 metal efa nvme=7600
m6idn amd64 m 6 intel
 large 2 8192 29 nvme=118
 xlarge 4 16384 58 nvme=237
 2xlarge 8 32768 58 nvme=474
 4xlarge 16 65536 234 nvme=950
 8xlarge 32 131072 234 nvme=1900
 12xlarge 48 196608 234 nvme=2850
 16xlarge 64 262144 737 nvme=3800
 24xlarge 96 393216 737 nvme=5700
 32xlarge 128 524288 394 efa nvme=7600
 metal 128 524288 394 metal efa nvme=7600
m6in amd64 m 6 intel
 large 2 8192 29
 xlarge 4 16384 58
 2xlarge 8 32768 58
 4xlarge 16 65536 234
 8xlarge 32 131072 234
 12xlarge 48 196608 234
 16xlarge 64 262144 737
 24xlarge 96 393216 737
 32xlarge 128 524288 394 efa
 metal 128 524288 394 metal efa
m7a amd64 m 7 amd
 medium 1 4096 8
 large 2 8192 29
 xlarge 4 16384 58
 2xlarge 8 32768 58
 4xlarge 16 65536 234
 8xlarge 32 131072 234
 12xlarge 48 196608 234
 16xlarge 64 262144 737
 24xlarge 96 393216 737
 32xlarge 128 524288 737
 48xlarge 192 786432 737 efa
 metal-48xl 192 786432 737 metal efa
m7g arm64 m 7 aws
 medium 1 4096 8
 large 2 8192 29
 xlarge 4 16384 58
 2xlarge 8 32768 58
 4xlarge 16 65536 234
 8xlarge 32 131072 234
 12xlarge 48 196608 234
 16xlarge 64 262144 737 efa
 metal 64 262144 737 metal efa
m7gd arm64 m 7 aws
 medium 1 4096 8 nvme=59
 large 2 8192 29 nvme=118
 xlarge 4 16384 58 nvme=237
 2xlarge 8 32768 58 nvme=474
 4xlarge 16 65536 234 nvme=950
 8xlarge 32 131072 234 nvme=1900
 12xlarge 48 196608 234 nvme=2850
 16xlarge 64 262144 737 efa nvme=3800
 metal 64 262144 737 metal efa nvme=3800
m7i amd64 m 7 intel
 large 2 8192 29
 xlarge 4 16384 58
 2xlarge 8 32768 58
 4xlarge 16 65536 234
 8xlarge 32 131072 234
 12xlarge 48 196608 234
 16xlarge 64 262144 737
 24xlarge 96 393216 737
 metal-24xl 96 393216 737 metal
 48xlarge 192 786432 737 efa
 metal-48xl 192 786432 737 metal efa
m7i-flex amd64 m 7 intel
 large 2 8192 29
 xlarge 4 16384 58
 2xlarge 8 32768 58
 4xlarge 16 65536 234
 8xlarge 32 131072 234
 12xlarge 48 196608 234
 16xlarge 64 262144 737
m8a amd64 m 8 amd
 medium 1 4096 8
 large 2 8192 59
 xlarge 4 16384 78
 2xlarge 8 32768 158
 4xlarge 16 65536 314
 8xlarge 32 131072 392
 12xlarge 48 196608 758
 16xlarge 64 262144 1010
 24xlarge 96 393216 1010
 metal-24xl 96 393216 1010 metal
 48xlarge 192 786432 1514 efa
 metal-48xl 192 786432 1514 metal efa
m8azn amd64 m 8 amd
 medium 1 4096 11
 large 2 8192 78
 xlarge 4 16384 78
 3xlarge 12 49152 314
 6xlarge 24 98304 314
 12xlarge 48 196608 1010
 metal-12xl 48 196608 1010 metal
 24xlarge 96 393216 1010 efa
 metal-24xl 96 393216 1010 metal efa
m8g arm64 m 8 aws
 medium 1 4096 8
 large 2 8192 29
 xlarge 4 16384 58
 2xlarge 8 32768 58
 4xlarge 16 65536 234
 8xlarge 32 131072 234
 12xlarge 48 196608 234
 16xlarge 64 262144 737
 24xlarge 96 393216 737 efa
 metal-24xl 96 393216 737 metal efa
 48xlarge 192 786432 737 efa
 metal-48xl 192 786432 737 metal efa
m8gb arm64 m 8 aws
 medium 1 4096 8
 large 2 8192 29
 xlarge 4 16384 58
 2xlarge 8 32768 58
 4xlarge 16 65536 234
 8xlarge 32 131072 292
 12xlarge 48 196608 350
 16xlarge 64 262144 786 efa
 24xlarge 96 393216 1178 efa
 metal-24xl 96 393216 1178 metal efa
 48xlarge 192 786432 590 efa
 metal-48xl 192 786432 590 metal efa
m8gd arm64 m 8 aws
 medium 1 4096 8 nvme=59
 large 2 8192 29 nvme=118
 xlarge 4 16384 58 nvme=237
 2xlarge 8 32768 58 nvme=474
 4xlarge 16 65536 234 nvme=950
 8xlarge 32 131072 234 nvme=1900
 12xlarge 48 196608 234 nvme=2850
 16xlarge 64 262144 737 nvme=3800
 24xlarge 96 393216 737 efa nvme=5700
 metal-24xl 96 393216 737 metal efa nvme=5700
 48xlarge 192 786432 737 efa nvme=11400
 metal-48xl 192 786432 737 metal efa nvme=11400
m8gn arm64 m 8 aws
 medium 1 4096 8
 large 2 8192 29
 xlarge 4 16384 58
 2xlarge 8 32768 58
 4xlarge 16 65536 234
 8xlarge 32 131072 292
 12xlarge 48 196608 350
 16xlarge 64 262144 786 efa
 24xlarge 96 393216 1178 efa
 metal-24xl 96 393216 1178 metal efa
 48xlarge 192 786432 590 efa
 metal-48xl 192 786432 590 metal efa
m8i amd64 m 8 intel
 large 2 8192 59
 xlarge 4 16384 118
 2xlarge 8 32768 118
 4xlarge 16 65536 394
 8xlarge 32 131072 492
 12xlarge 48 196608 590
 16xlarge 64 262144 1010
 24xlarge 96 393216 1010
 32xlarge 128 524288 1514
 48xlarge 192 786432 1514 efa
 metal-48xl 192 786432 1514 metal efa
 96xlarge 384 1572864 1514 efa
 metal-96xl 384 1572864 1514 metal efa
m8i-flex amd64 m 8 intel
 large 2 8192 59
 xlarge 4 16384 118
 2xlarge 8 32768 118
 4xlarge 16 65536 394
 8xlarge 32 131072 492
 12xlarge 48 196608 590
 16xlarge 64 262144 1010
m8ib amd64 m 8 intel
 large 2 8192 78
 xlarge 4 16384 118
 2xlarge 8 32768 118
 4xlarge 16 65536 394
 8xlarge 32 131072 394
 12xlarge 48 196608 590
 16xlarge 64 262144 1010
 24xlarge 96 393216 1010
 32xlarge 128 524288 1010
 48xlarge 192 786432 1514 efa
 metal-48xl 192 786432 1514 metal efa
 96xlarge 384 1572864 758 efa
 metal-96xl 384 1572864 758 metal efa
m8id amd64 m 8 intel
 large 2 8192 59 nvme=118
 xlarge 4 16384 118 nvme=237
 2xlarge 8 32768 118 nvme=474
 4xlarge 16 65536 394 nvme=950
 8xlarge 32 131072 492 nvme=1900
 12xlarge 48 196608 590 nvme=2850
 16xlarge 64 262144 1010 nvme=3800
 24xlarge 96 393216 1010 nvme=5700
 32xlarge 128 524288 1514 nvme=7600
 48xlarge 192 786432 1514 efa nvme=11400
 metal-48xl 192 786432 1514 metal efa nvme=11400
 96xlarge 384 1572864 1514 efa nvme=22800
 metal-96xl 384 1572864 1514 metal efa nvme=22800
m8idb amd64 m 8 intel
 large 2 8192 78 nvme=118
 xlarge 4 16384 118 nvme=237
 2xlarge 8 32768 118 nvme=474
 4xlarge 16 65536 394 nvme=950
 8xlarge 32 131072 394 nvme=1900
 12xlarge 48 196608 590 nvme=2850
 16xlarge 64 262144 1010 nvme=3800
 24xlarge 96 393216 1010 nvme=5700
 32xlarge 128 524288 1010 nvme=7600
 48xlarge 192 786432 1514 efa nvme=11400
 metal-48xl 192 786432 1514 metal efa nvme=11400
 96xlarge 384 1572864 758 efa nvme=22800
 metal-96xl 384 1572864 758 metal efa nvme=22800
m8idn amd64 m 8 intel
 large 2 8192 78 nvme=118
 xlarge 4 16384 118 nvme=237
 2xlarge 8 32768 118 nvme=474
 4xlarge 16 65536 394 nvme=950
 8xlarge 32 131072 394 nvme=1900
 12xlarge 48 196608 590 nvme=2850
 16xlarge 64 262144 1010 nvme=3800
 24xlarge 96 393216 1010 nvme=5700
 32xlarge 128 524288 1010 nvme=7600
 48xlarge 192 786432 1514 efa nvme=11400
 metal-48xl 192 786432 1514 metal efa nvme=11400
 96xlarge 384 1572864 758 efa nvme=22800
 metal-96xl 384 1572864 758 metal efa nvme=22800
m8in amd64 m 8 intel
 large 2 8192 78
 xlarge 4 16384 118
 2xlarge 8 32768 118
 4xlarge 16 65536 394
 8xlarge 32 131072 394
 12xlarge 48 196608 590
 16xlarge 64 262144 1010
 24xlarge 96 393216 1010
 32xlarge 128 524288 1010
 48xlarge 192 786432 1514 efa
 metal-48xl 192 786432 1514 metal efa
 96xlarge 384 1572864 758 efa
 metal-96xl 384 1572864 758 metal efa
m8ine amd64 m 8 intel
 large 2 8192 78
 xlarge 4 16384 118
 2xlarge 8 32768 118
 4xlarge 16 65536 394
 8xlarge 32 131072 394
 12xlarge 48 196608 590
m9g arm64 m 9 aws
 medium 1 4096 40
 large 2 8192 59
 xlarge 4 16384 118
 2xlarge 8 32768 118
 4xlarge 16 65536 394
 8xlarge 32 131072 492
 12xlarge 48 196608 590
 16xlarge 64 262144 1010
 24xlarge 96 393216 1514
 48xlarge 192 786432 1514 efa
 metal-48xl 192 786432 1514 metal efa
m9gd arm64 m 9 aws
 medium 1 4096 40 nvme=59
 large 2 8192 59 nvme=118
 xlarge 4 16384 118 nvme=237
 2xlarge 8 32768 118 nvme=474
 4xlarge 16 65536 394 nvme=950
 8xlarge 32 131072 492 nvme=1900
 12xlarge 48 196608 590 nvme=2850
 16xlarge 64 262144 1010 nvme=3800
 24xlarge 96 393216 1514 nvme=5700
 48xlarge 192 786432 1514 efa nvme=11400
 metal-48xl 192 786432 1514 metal efa nvme=11400
p3dn amd64 p 3 intel nvidia v100
 24xlarge 96 786432 737 efa nvme=1800 chips=8
p4d amd64 p 4 intel nvidia a100
 24xlarge 96 1179648 737 efa nvme=8000 chips=8
p4de amd64 p 4 intel nvidia a100
 24xlarge 96 1179648 737 efa nvme=8000 chips=8
p5 amd64 p 5 amd nvidia h100
 4xlarge 16 262144 118 efa nvme=3800 chips=1
 48xlarge 192 2097152 100 efa nvme=30400 chips=8
p5e amd64 p 5 amd nvidia h200
 48xlarge 192 2097152 100 efa nvme=30400 chips=8
p5en amd64 p 5 intel nvidia h200
 48xlarge 192 2097152 198 efa nvme=30400 chips=8
p6-b200 amd64 p 6 intel nvidia b200
 48xlarge 192 2097152 198 efa nvme=30400 chips=8
p6-b300 amd64 p 6 intel nvidia b300
 48xlarge 192 4194304 198 efa nvme=30400 chips=8
r3 amd64 r 3 intel
 large 2 15360 29 xen
 xlarge 4 31232 58 xen
 2xlarge 8 62464 58 xen
 4xlarge 16 124928 234 xen
 8xlarge 32 249856 234 xen
r4 amd64 r 4 intel
 large 2 15616 29 xen
 xlarge 4 31232 58 xen
 2xlarge 8 62464 58 xen
 4xlarge 16 124928 234 xen
 8xlarge 32 249856 234 xen
 16xlarge 64 499712 737 xen
r5 amd64 r 5 intel
 large 2 16384 29
 xlarge 4 32768 58
 2xlarge 8 65536 58
 4xlarge 16 131072 234
 8xlarge 32 262144 234
 12xlarge 48 393216 234
 16xlarge 64 524288 737
 24xlarge 96 786432 737
 metal 96 786432 737 metal
r5a amd64 r 5 amd
 large 2 16384 29
 xlarge 4 32768 58
 2xlarge 8 65536 58
 4xlarge 16 131072 234
 8xlarge 32 262144 234
 12xlarge 48 393216 234
 16xlarge 64 524288 737
 24xlarge 96 786432 737
r5ad amd64 r 5 amd
 large 2 16384 29 nvme=75
 xlarge 4 32768 58 nvme=150
 2xlarge 8 65536 58 nvme=300
 4xlarge 16 131072 234 nvme=600
 8xlarge 32 262144 234 nvme=1200
 12xlarge 48 393216 234 nvme=1800
 16xlarge 64 524288 737 nvme=2400
 24xlarge 96 786432 737 nvme=3600
r5b amd64 r 5 intel
 large 2 16384 29
 xlarge 4 32768 58
 2xlarge 8 65536 58
 4xlarge 16 131072 234
 8xlarge 32 262144 234
 12xlarge 48 393216 234
 16xlarge 64 524288 737
 24xlarge 96 786432 737
 metal 96 786432 737 metal
r5d amd64 r 5 intel
 large 2 16384 29 nvme=75
 xlarge 4 32768 58 nvme=150
 2xlarge 8 65536 58 nvme=300
 4xlarge 16 131072 234 nvme=600
 8xlarge 32 262144 234 nvme=1200
 12xlarge 48 393216 234 nvme=1800
 16xlarge 64 524288 737 nvme=2400
 24xlarge 96 786432 737 nvme=3600
 metal 96 786432 737 metal nvme=3600
r5dn amd64 r 5 intel
 large 2 16384 29 nvme=75
 xlarge 4 32768 58 nvme=150
 2xlarge 8 65536 58 nvme=300
 4xlarge 16 131072 234 nvme=600
 8xlarge 32 262144 234 nvme=1200
 12xlarge 48 393216 234 nvme=1800
 16xlarge 64 524288 737 nvme=2400
 24xlarge 96 786432 737 efa nvme=3600
 metal 96 786432 737 metal efa nvme=3600
r5n amd64 r 5 intel
 large 2 16384 29
 xlarge 4 32768 58
 2xlarge 8 65536 58
 4xlarge 16 131072 234
 8xlarge 32 262144 234
 12xlarge 48 393216 234
 16xlarge 64 524288 737
 24xlarge 96 786432 737 efa
 metal 96 786432 737 metal efa
r6a amd64 r 6 amd
 large 2 16384 29
 xlarge 4 32768 58
 2xlarge 8 65536 58
 4xlarge 16 131072 234
 8xlarge 32 262144 234
 12xlarge 48 393216 234
 16xlarge 64 524288 737
 24xlarge 96 786432 737
 32xlarge 128 1048576 737
 48xlarge 192 1572864 737 efa
 metal 192 1572864 737 metal efa
r6g arm64 r 6 aws
 medium 1 8192 8
 large 2 16384 29
 xlarge 4 32768 58
 2xlarge 8 65536 58
 4xlarge 16 131072 234
 8xlarge 32 262144 234
 12xlarge 48 393216 234
 16xlarge 64 524288 737
 metal 64 524288 737 metal
r6gd arm64 r 6 aws
 medium 1 8192 8 nvme=59
 large 2 16384 29 nvme=118
 xlarge 4 32768 58 nvme=237
 2xlarge 8 65536 58 nvme=474
 4xlarge 16 131072 234 nvme=950
 8xlarge 32 262144 234 nvme=1900
 12xlarge 48 393216 234 nvme=2850
 16xlarge 64 524288 737 nvme=3800
 metal 64 524288 737 metal nvme=3800
r6i amd64 r 6 intel
 large 2 16384 29
 xlarge 4 32768 58
 2xlarge 8 65536 58
 4xlarge 16 131072 234
 8xlarge 32 262144 234
 12xlarge 48 393216 234
 16xlarge 64 524288 737
 24xlarge 96 786432 737
 32xlarge 128 1048576 737 efa
 metal 128 1048576 737 metal efa
r6id amd64 r 6 intel
 large 2 16384 29 nvme=118
 xlarge 4 32768 58 nvme=237
 2xlarge 8 65536 58 nvme=474
 4xlarge 16 131072 234 nvme=950
 8xlarge 32 262144 234 nvme=1900
 12xlarge 48 393216 234 nvme=2850
 16xlarge 64 524288 737 nvme=3800
 24xlarge 96 786432 737 nvme=5700
 32xlarge 128 1048576 737 efa nvme=7600
 metal 128 1048576 737 metal efa nvme=7600
r6idn amd64 r 6 intel
 large 2 16384 29 nvme=118
 xlarge 4 32768 58 nvme=237
 2xlarge 8 65536 58 nvme=474
 4xlarge 16 131072 234 nvme=950
 8xlarge 32 262144 234 nvme=1900
 12xlarge 48 393216 234 nvme=2850
 16xlarge 64 524288 737 nvme=3800
 24xlarge 96 786432 737 nvme=5700
 32xlarge 128 1048576 394 efa nvme=7600
 metal 128 1048576 394 metal efa nvme=7600
r6in amd64 r 6 intel
 large 2 16384 29
 xlarge 4 32768 58
 2xlarge 8 65536 58
 4xlarge 16 131072 234
 8xlarge 32 262144 234
 12xlarge 48 393216 234
 16xlarge 64 524288 737
 24xlarge 96 786432 737
 32xlarge 128 1048576 394 efa
 metal 128 1048576 394 metal efa
r7a amd64 r 7 amd
 medium 1 8192 8
 large 2 16384 29
 xlarge 4 32768 58
 2xlarge 8 65536 58
 4xlarge 16 131072 234
 8xlarge 32 262144 234
 12xlarge 48 393216 234
 16xlarge 64 524288 737
 24xlarge 96 786432 737
 32xlarge 128 1048576 737
 48xlarge 192 1572864 737 efa
 metal-48xl 192 1572864 737 metal efa
r7g arm64 r 7 aws
 medium 1 8192 8
 large 2 16384 29
 xlarge 4 32768 58
 2xlarge 8 65536 58
 4xlarge 16 131072 234
 8xlarge 32 262144 234
 12xlarge 48 393216 234
 16xlarge 64 524288 737 efa
 metal 64 524288 737 metal efa
r7gd arm64 r 7 aws
 medium 1 8192 8 nvme=59
 large 2 16384 29 nvme=118
 xlarge 4 32768 58 nvme=237
 2xlarge 8 65536 58 nvme=474
 4xlarge 16 131072 234 nvme=950
 8xlarge 32 262144 234 nvme=1900
 12xlarge 48 393216 234 nvme=2850
 16xlarge 64 524288 737 efa nvme=3800
 metal 64 524288 737 metal efa nvme=3800
r7i amd64 r 7 intel
 large 2 16384 29
 xlarge 4 32768 58
 2xlarge 8 65536 58
 4xlarge 16 131072 234
 8xlarge 32 262144 234
 12xlarge 48 393216 234
 16xlarge 64 524288 737
 24xlarge 96 786432 737
 metal-24xl 96 786432 737 metal
 48xlarge 192 1572864 737 efa
 metal-48xl 192 1572864 737 metal efa
r7iz amd64 r 7 intel
 large 2 16384 29
 xlarge 4 32768 58
 2xlarge 8 65536 58
 4xlarge 16 131072 234
 8xlarge 32 262144 234
 12xlarge 48 393216 234
 16xlarge 64 524288 737
 metal-16xl 64 524288 737 metal
 32xlarge 128 1048576 737 efa
 metal-32xl 128 1048576 737 metal efa
r8a amd64 r 8 amd
 medium 1 8192 8
 large 2 16384 59
 xlarge 4 32768 78
 2xlarge 8 65536 158
 4xlarge 16 131072 314
 8xlarge 32 262144 392
 12xlarge 48 393216 758
 16xlarge 64 524288 1010
 24xlarge 96 786432 1010
 metal-24xl 96 786432 1010 metal
 48xlarge 192 1572864 1514 efa
 metal-48xl 192 1572864 1514 metal efa
r8g arm64 r 8 aws
 medium 1 8192 8
 large 2 16384 29
 xlarge 4 32768 58
 2xlarge 8 65536 58
 4xlarge 16 131072 234
 8xlarge 32 262144 234
 12xlarge 48 393216 234
 16xlarge 64 524288 737
 24xlarge 96 786432 737 efa
 metal-24xl 96 786432 737 metal efa
 48xlarge 192 1572864 737 efa
 metal-48xl 192 1572864 737 metal efa
r8gb arm64 r 8 aws
 medium 1 8192 8
 large 2 16384 29
 xlarge 4 32768 58
 2xlarge 8 65536 58
 4xlarge 16 131072 234
 8xlarge 32 262144 292
 12xlarge 48 393216 350
 16xlarge 64 524288 786 efa
 24xlarge 96 786432 1178 efa
 metal-24xl 96 786432 1178 metal efa
 48xlarge 192 1572864 590 efa
 metal-48xl 192 1572864 590 metal efa
r8gd arm64 r 8 aws
 medium 1 8192 8 nvme=59
 large 2 16384 29 nvme=118
 xlarge 4 32768 58 nvme=237
 2xlarge 8 65536 58 nvme=474
 4xlarge 16 131072 234 nvme=950
 8xlarge 32 262144 234 nvme=1900
 12xlarge 48 393216 234 nvme=2850
 16xlarge 64 524288 737 nvme=3800
 24xlarge 96 786432 737 efa nvme=5700
 metal-24xl 96 786432 737 metal efa nvme=5700
 48xlarge 192 1572864 737 efa nvme=11400
 metal-48xl 192 1572864 737 metal efa nvme=11400
r8gn arm64 r 8 aws
 medium 1 8192 8
 large 2 16384 29
 xlarge 4 32768 58
 2xlarge 8 65536 58
 4xlarge 16 131072 234
 8xlarge 32 262144 292
 12xlarge 48 393216 350
 16xlarge 64 524288 786 efa
 24xlarge 96 786432 1178 efa
 metal-24xl 96 786432 1178 metal efa
 48xlarge 192 1572864 590 efa
 metal-48xl 192 1572864 590 metal efa
r8i amd64 r 8 intel
 large 2 16384 59
 xlarge 4 32768 118
 2xlarge 8 65536 118
 4xlarge 16 131072 394
 8xlarge 32 262144 492
 12xlarge 48 393216 590
 16xlarge 64 524288 1010
 24xlarge 96 786432 1010
 32xlarge 128 1048576 1514
 48xlarge 192 1572864 1514 efa
 metal-48xl 192 1572864 1514 metal efa
 96xlarge 384 3145728 1514 efa
 metal-96xl 384 3145728 1514 metal efa
r8i-flex amd64 r 8 intel
 large 2 16384 59
 xlarge 4 32768 118
 2xlarge 8 65536 118
 4xlarge 16 131072 394
 8xlarge 32 262144 492
 12xlarge 48 393216 590
 16xlarge 64 524288 1010
r8ib amd64 r 8 intel
 large 2 16384 78
 xlarge 4 32768 118
 2xlarge 8 65536 118
 4xlarge 16 131072 394
 8xlarge 32 262144 394
 12xlarge 48 393216 590
 16xlarge 64 524288 1010
 24xlarge 96 786432 1010
 32xlarge 128 1048576 1010
 48xlarge 192 1572864 1514 efa
 metal-48xl 192 1572864 1514 metal efa
 96xlarge 384 3145728 758 efa
 metal-96xl 384 3145728 758 metal efa
r8id amd64 r 8 intel
 large 2 16384 59 nvme=118
 xlarge 4 32768 118 nvme=237
 2xlarge 8 65536 118 nvme=474
 4xlarge 16 131072 394 nvme=950
 8xlarge 32 262144 492 nvme=1900
 12xlarge 48 393216 590 nvme=2850
 16xlarge 64 524288 1010 nvme=3800
 24xlarge 96 786432 1010 nvme=5700
 32xlarge 128 1048576 1514 nvme=7600
 48xlarge 192 1572864 1514 efa nvme=11400
 metal-48xl 192 1572864 1514 metal efa nvme=11400
 96xlarge 384 3145728 1514 efa nvme=22800
 metal-96xl 384 3145728 1514 metal efa nvme=22800
r8idb amd64 r 8 intel
 large 2 16384 78 nvme=118
 xlarge 4 32768 118 nvme=237
 2xlarge 8 65536 118 nvme=474
 4xlarge 16 131072 394 nvme=950
 8xlarge 32 262144 394 nvme=1900
 12xlarge 48 393216 590 nvme=2850
 16xlarge 64 524288 1010 nvme=3800
 24xlarge 96 786432 1010 nvme=5700
 32xlarge 128 1048576 1010 nvme=7600
 48xlarge 192 1572864 1514 efa nvme=11400
 metal-48xl 192 1572864 1514 metal efa nvme=11400
 96xlarge 384 3145728 758 efa nvme=22800
 metal-96xl 384 3145728 758 metal efa nvme=22800
r8idn amd64 r 8 intel
 large 2 16384 78 nvme=118
 xlarge 4 32768 118 nvme=237
 2xlarge 8 65536 118 nvme=474
 4xlarge 16 131072 394 nvme=950
 8xlarge 32 262144 394 nvme=1900
 12xlarge 48 393216 590 nvme=2850
 16xlarge 64 524288 1010 nvme=3800
 24xlarge 96 786432 1010 nvme=5700
 32xlarge 128 1048576 1010 nvme=7600
 48xlarge 192 1572864 1514 efa nvme=11400
 metal-48xl 192 1572864 1514 metal efa nvme=11400
 96xlarge 384 3145728 758 efa nvme=22800
 metal-96xl 384 3145728 758 metal efa nvme=22800
r8in amd64 r 8 intel
 large 2 16384 78
 xlarge 4 32768 118
 2xlarge 8 65536 118
 4xlarge 16 131072 394
 8xlarge 32 262144 394
 12xlarge 48 393216 590
 16xlarge 64 524288 1010
 24xlarge 96 786432 1010
 32xlarge 128 1048576 1010
 48xlarge 192 1572864 1514 efa
 metal-48xl 192 1572864 1514 metal efa
 96xlarge 384 3145728 758 efa
 metal-96xl 384 3145728 758 metal efa
t1 amd64 t 1 intel
 micro 1 627 4 xen
t2 amd64 t 2 intel
 nano 1 512 4 xen
 micro 1 1024 4 xen
 small 1 2048 11 xen
 medium 2 4096 17 xen
 large 2 8192 35 xen
 xlarge 4 16384 44 xen
 2xlarge 8 32768 44 xen
t3 amd64 t 3 intel
 nano 2 512 4
 micro 2 1024 4
 small 2 2048 11
 medium 2 4096 17
 large 2 8192 35
 xlarge 4 16384 58
 2xlarge 8 32768 58
t3a amd64 t 3 amd
 nano 2 512 4
 micro 2 1024 4
 small 2 2048 8
 medium 2 4096 17
 large 2 8192 35
 xlarge 4 16384 58
 2xlarge 8 32768 58
t4g arm64 t 4 aws
 nano 2 512 4
 micro 2 1024 4
 small 2 2048 11
 medium 2 4096 17
 large 2 8192 35
 xlarge 4 16384 58
 2xlarge 8 32768 58
trn1 amd64 trn 1 intel aws trainium
 2xlarge 8 32768 58 nvme=474 chips=1
 32xlarge 128 524288 247 efa nvme=7600 chips=16
trn1n amd64 trn 1 intel aws trainium
 32xlarge 128 524288 247 efa nvme=7600 chips=16
trn2 amd64 trn 2 intel aws trainium2
 48xlarge 192 2097152 100 efa nvme=7600 chips=16
u-3tb1 amd64 u 1 intel
 56xlarge 224 3145728 234
u-6tb1 amd64 u 1 intel
 56xlarge 224 6291456 737
 112xlarge 448 6291456 737
u7i-12tb amd64 u 7 intel
 224xlarge 896 12582912 737 efa
u7i-6tb amd64 u 7 intel
 112xlarge 448 6291456 737 efa
u7i-8tb amd64 u 7 intel
 112xlarge 448 8388608 737 efa
u7in-16tb amd64 u 7 intel
 224xlarge 896 16777216 394 efa
u7in-24tb amd64 u 7 intel
 224xlarge 896 25165824 394 efa
u7in-32tb amd64 u 7 intel
 224xlarge 896 33554432 394 efa
vt1 amd64 vt 1 intel
 3xlarge 12 24576 58
 6xlarge 24 49152 234
 24xlarge 96 196608 737 efa
x1 amd64 x 1 intel
 16xlarge 64 999424 234 xen
 32xlarge 128 1998848 234 xen
x1e amd64 x 1 intel
 xlarge 4 124928 29 xen
 2xlarge 8 249856 58 xen
 4xlarge 16 499712 58 xen
 8xlarge 32 999424 58 xen
 16xlarge 64 1998848 234 xen
 32xlarge 128 3997696 234 xen
x2gd arm64 x 2 aws
 medium 1 16384 8 nvme=59
 large 2 32768 29 nvme=118
 xlarge 4 65536 58 nvme=237
 2xlarge 8 131072 58 nvme=475
 4xlarge 16 262144 234 nvme=950
 8xlarge 32 524288 234 nvme=1900
 12xlarge 48 786432 234 nvme=2850
 16xlarge 64 1048576 737 nvme=3800
 metal 64 1048576 737 metal nvme=3800
x2idn amd64 x 2 intel
 16xlarge 64 1048576 737 nvme=1900
 24xlarge 96 1572864 737 nvme=2850
 32xlarge 128 2097152 737 efa nvme=3800
 metal 128 2097152 737 metal efa nvme=3800
x2iedn amd64 x 2 intel
 xlarge 4 131072 58 nvme=118
 2xlarge 8 262144 58 nvme=237
 4xlarge 16 524288 234 nvme=475
 8xlarge 32 1048576 234 nvme=950
 16xlarge 64 2097152 737 nvme=1900
 24xlarge 96 3145728 737 nvme=2850
 32xlarge 128 4194304 737 efa nvme=3800
 metal 128 4194304 737 metal efa nvme=3800
x2iezn amd64 x 2 intel
 2xlarge 8 262144 58
 4xlarge 16 524288 234
 6xlarge 24 786432 234
 8xlarge 32 1048576 234
 12xlarge 48 1572864 737 efa
 metal 48 1572864 737 metal efa
x8aedz amd64 x 8 amd
 large 2 65536 78 nvme=158
 xlarge 4 131072 78 nvme=316
 3xlarge 12 393216 314 nvme=950
 6xlarge 24 786432 314 nvme=1900
 12xlarge 48 1572864 1010 nvme=3800
 metal-12xl 48 1572864 1010 metal nvme=3800
 24xlarge 96 3145728 1010 efa nvme=7600
 metal-24xl 96 3145728 1010 metal efa nvme=7600
x8g arm64 x 8 aws
 medium 1 16384 8
 large 2 32768 29
 xlarge 4 65536 58
 2xlarge 8 131072 58
 4xlarge 16 262144 234
 8xlarge 32 524288 234
 12xlarge 48 786432 234
 16xlarge 64 1048576 737
 24xlarge 96 1572864 737 efa
 metal-24xl 96 1572864 737 metal efa
 48xlarge 192 3145728 737 efa
 metal-48xl 192 3145728 737 metal efa
x8i amd64 x 8 intel
 large 2 32768 59
 xlarge 4 65536 118
 2xlarge 8 131072 118
 4xlarge 16 262144 394
 8xlarge 32 524288 492
 12xlarge 48 786432 590
 16xlarge 64 1048576 1010
 24xlarge 96 1572864 1010
 32xlarge 128 2097152 1514
 48xlarge 192 3145728 1514 efa
 metal-48xl 192 3145728 1514 metal efa
 64xlarge 256 4194304 1514 efa
 96xlarge 384 6291456 1514 efa
 metal-96xl 384 6291456 1514 metal efa
z1d amd64 z 1 intel
 large 2 16384 29 nvme=75
 xlarge 4 32768 58 nvme=150
 2xlarge 8 65536 58 nvme=300
 3xlarge 12 98304 234 nvme=450
 6xlarge 24 196608 234 nvme=900
 12xlarge 48 393216 737 nvme=1800
 metal 48 393216 737 metal nvme=1800
`;
